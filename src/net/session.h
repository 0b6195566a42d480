#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "net/connection.h"
#include "net/parser.h"
#include "net/reply.h"
#include "net/server.h"

namespace seamline::net {

// The server's side of one connection.
class Session {
 public:
  // `uploading` counts the bytes of unfinished bodies, over all of a server's sessions.
  Session(Connection::Socket socket, const ServerOptions& options, TlsContext tls,
          std::atomic<std::size_t>& uploading);

  // Answers requests one after another, until either side is done with the connection.
  Task<> run();
  // Closes once no request is under way.
  void drain();
  void close() { connection_->close(); }

 private:
  // Returns whether another request may follow.
  Task<bool> exchange();
  Task<bool> await_request();
  Task<Result<>> read_request(Parser& parser);
  Task<Result<>> read_more(Parser& parser);
  Result<> count_upload(std::size_t bytes);
  Task<> answer(Request& request, std::string_view path, Reply& reply);
  Task<bool> refuse(std::string_view path, const Error& error, Reply& reply) const;
  Task<> linger();

  std::shared_ptr<Connection> connection_;
  const ServerOptions& options_;
  TlsContext tls_;
  std::atomic<std::size_t>& uploading_;
  std::size_t own_upload_ = 0;
  bool from_loopback_;
  bool idle_ = true;
  bool draining_ = false;
};

}  // namespace seamline::net
