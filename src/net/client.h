#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/result.h"
#include "net/http.h"
#include "net/task.h"

namespace seamline::net {

// One request and its response. It belongs to the thread that first awaits it. Failures are
// `upstream_failed` or `upstream_timeout`, and a body that is cut off is a failure.
class Call {
 public:
  virtual ~Call() = default;

  // Sends the request, whose target is appended to the base URL's path, and returns the response's
  // status and headers. Host and Content-Length are set here.
  virtual Task<Result<Response>> send(Request request) = 0;
  // The next bytes of the body as soon as they arrive, valid until the next read. Empty at its end.
  virtual Task<Result<std::string_view>> read_some() = 0;
  // The rest of the body; fails past `max_bytes`.
  virtual Task<Result<std::string>> read_all(std::size_t max_bytes) = 0;
  // Closes the connection. What is waiting, or called later, fails.
  virtual void cancel() = 0;
};

struct ClientOptions {
  std::string base_url;  // http:// or https://
  std::string ca_file;   // Trusted besides the system's certificates, if given.
  std::chrono::milliseconds connect_timeout = std::chrono::seconds(10);
  std::chrono::milliseconds silence_timeout = std::chrono::minutes(10);
};

// Talks to one origin, verifies its certificate, and reuses the connection of each call whose
// response was read to its end. It goes through the environment's proxy, as net/proxy.h says.
// Thread-safe.
class Client {
 public:
  static Result<std::unique_ptr<Client>> create(const ClientOptions& options);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  // The base URL's path, without a final slash.
  std::string_view path() const;
  std::shared_ptr<Call> call() { return call_under(path()); }
  // A call whose target is appended to another path of the same origin.
  std::shared_ptr<Call> call_under(std::string_view other_path);
  // A whole exchange that blocks the calling thread, for code outside a server. A stop fails it.
  Result<Response> fetch(Request request, const std::stop_token& stop = {});

 private:
  struct State;
  explicit Client(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace seamline::net
