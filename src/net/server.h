#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "net/http.h"
#include "net/task.h"
#include "net/tls.h"

namespace seamline::net {

// Answers one request: either send(), or begin(), any number of write() and end(). Each returns
// false once the client has gone. A stream that the handler leaves open is cut off, not ended.
class Responder {
 public:
  virtual ~Responder() = default;

  virtual Task<bool> send(Response response) = 0;
  virtual Task<bool> begin(int status, Headers headers) = 0;
  virtual Task<bool> write(std::string_view bytes) = 0;
  virtual Task<bool> end() = 0;

  // Calls `callback` once, on the handler's thread, if the client hangs up (or already has) before
  // the handler returns.
  virtual void on_hangup(std::function<void()> callback) = 0;
};

// How a request ended.
struct Served {
  std::string_view path;
  int status = 0;         // 499 if the client left before any answer.
  bool complete = false;  // Whether the whole answer was sent.
  std::chrono::steady_clock::duration duration;
};

struct ServerOptions {
  std::string listen = "127.0.0.1:0";  // HOST:PORT or [IPv6]:PORT; port 0 picks a free one.
  TlsContext tls;                      // Null for plain HTTP.
  std::size_t threads = 1;
  std::size_t max_body_bytes = std::size_t{64} * 1024 * 1024;
  // The bodies that are still arriving may together be this many times `max_body_bytes`.
  std::size_t max_full_uploads = 16;
  std::size_t max_connections = 20'000;  // Further ones are closed at once.
  std::chrono::milliseconds idle_timeout = std::chrono::minutes(2);
  std::chrono::milliseconds client_timeout = std::chrono::minutes(2);  // One request or write.

  std::function<Task<>(Request& request, Responder& responder)> handle;
  // Asked before a large body is read, with the request's head. An error refuses it.
  std::function<Task<Result<>>(const Request& head)> screen;
  // The answer to a request that is malformed or too large, or whose handler threw.
  std::function<Response(std::string_view path, const Error& error)> refuse;
  std::function<void(const Served&)> record;
};

// An HTTP/1.1 server with keep-alive. It serves from start() until destruction.
class Server {
 public:
  static Result<std::unique_ptr<Server>> start(ServerOptions options);
  // Closes every connection, and waits until each handler has returned.
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  std::uint16_t port() const;
  // For connections that are made from now on.
  void replace_tls(TlsContext tls);
  // Stops listening, closes idle connections, and lets the others finish their request. Returns
  // when none is left or the time has passed, with the number that are left.
  std::size_t drain(std::chrono::milliseconds timeout);

 private:
  struct State;
  explicit Server(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace seamline::net
