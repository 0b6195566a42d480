#pragma once

#include "net/task.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "base/url.h"
#include "net/parser.h"
#include "net/read_buffer.h"
#include "net/tls.h"

namespace seamline::net {

// A TCP or TLS connection with a read buffer and a deadline. It stays on one thread, in a
// shared_ptr.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Socket = boost::asio::ip::tcp::socket;
  using Status = boost::system::error_code;

  explicit Connection(Socket socket);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  Task<Result<>> connect(const HostPort& address);
  // Takes the client's side of a TLS handshake, and verifies the peer's certificate and name.
  Task<Result<>> start_tls(const std::string& host, TlsContext trust);
  // Takes the server's side of a TLS handshake.
  Task<Status> accept_tls(TlsContext identity);
  // Tells a TLS peer that no more follows, without waiting for its answer.
  Task<> end_sending();

  // Waits for more bytes, and adds them to unread().
  Task<Status> receive();
  std::string_view unread() const { return buffer_.unread(); }
  void discard_unread() { buffer_.consume(unread().size()); }
  // Gives the parser as much of unread() as it takes.
  Result<> feed(Parser& parser);

  Task<Status> send(std::string_view first, std::string_view second = {},
                    std::string_view third = {});

  // The connection closes itself when a deadline passes.
  void set_deadline(std::chrono::milliseconds from_now);
  void clear_deadline() { deadline_ = Clock::time_point::max(); }
  // Also ends the timer, which would keep the thread's event loop running.
  void stop_timer();
  bool timed_out() const { return timed_out_; }

  // Whether the peer has neither closed nor sent anything.
  bool is_quiet();
  // Whether the peer has closed, even behind bytes that are still unread.
  bool peer_closed();
  void close();
  bool closed() const { return closed_; }
  Socket& socket() { return socket_; }

 private:
  using Clock = std::chrono::steady_clock;
  static_assert(ReadBuffer::kLargeBytes > kMaxHeadBytes);
  struct Tls;

  void start_timer();

  Socket socket_;
  std::unique_ptr<Tls> tls_;
  ReadBuffer buffer_;

  boost::asio::steady_timer timer_;
  Clock::time_point deadline_ = Clock::time_point::max();
  Clock::time_point timer_due_ = Clock::time_point::max();
  bool timed_out_ = false;
  bool closed_ = false;
};

}  // namespace seamline::net
