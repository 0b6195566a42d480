#include "net/reply.h"

#include <fmt/core.h>

#include <stdexcept>

#include "net/head.h"

namespace seamline::net {
namespace {

constexpr std::chrono::milliseconds kLookInterval{100};

}  // namespace

Reply::Reply(Connection& connection, Terms terms, std::chrono::milliseconds write_timeout)
    : connection_(connection),
      terms_(terms),
      write_timeout_(write_timeout),
      next_look_(connection.socket().get_executor()) {}

Task<bool> Reply::send(Response response) {
  expect(Stage::unanswered);
  const bool has_body = response.status != 204 && response.status != 304;
  const std::string bytes =
      head(response.status, response.headers,
           has_body ? fmt::format("Content-Length: {}\r\n", response.body.size()) : "");
  if (!has_body || terms_.head_only) response.body.clear();
  stage_ = Stage::answered;
  co_return co_await transmit(bytes, response.body);
}

Task<bool> Reply::begin(int status, Headers headers) {
  expect(Stage::unanswered);
  if (!terms_.may_chunk) terms_.keep_alive = false;
  const std::string bytes =
      head(status, headers, terms_.may_chunk ? "Transfer-Encoding: chunked\r\n" : "");
  stage_ = Stage::streaming;
  co_return co_await transmit(bytes);
}

Task<bool> Reply::write(std::string_view bytes) {
  expect(Stage::streaming);
  // An empty chunk would end the stream.
  if (bytes.empty() || terms_.head_only) co_return !gone_;
  if (!terms_.may_chunk) co_return co_await transmit(bytes);
  const std::string size = fmt::format("{:x}\r\n", bytes.size());
  co_return co_await transmit(size, bytes, "\r\n");
}

Task<bool> Reply::end() {
  expect(Stage::streaming);
  stage_ = Stage::answered;
  if (!terms_.may_chunk || terms_.head_only) co_return !gone_;
  co_return co_await transmit("0\r\n\r\n");
}

void Reply::on_hangup(std::function<void()> callback) {
  hangup_callbacks_.push_back(std::move(callback));
  if (gone_ || connection_.closed()) {
    hang_up();
  } else if (!std::exchange(watching_, true)) {
    watch();
  }
}

void Reply::stop_watching() {
  hangup_callbacks_.clear();
  if (!std::exchange(watching_, false)) return;
  Connection::Status ignored;
  connection_.socket().cancel(ignored);
  next_look_.cancel();
}

void Reply::expect(Stage stage) const {
  if (stage_ != stage) throw std::logic_error("a response's steps came in the wrong order");
}

std::string Reply::head(int status, const Headers& headers, std::string framing) {
  if (terms_.draining != nullptr && *terms_.draining) terms_.keep_alive = false;
  if (!terms_.keep_alive) {
    framing += "Connection: close\r\n";
  } else if (!terms_.may_chunk) {
    framing += "Connection: keep-alive\r\n";
  }
  auto bytes = response_head(status, headers, framing);
  if (!bytes) throw std::invalid_argument(bytes.error().message);
  status_ = status;
  return std::move(*bytes);
}

Task<bool> Reply::transmit(std::string_view first, std::string_view second,
                           std::string_view third) {
  if (gone_) co_return false;
  connection_.set_deadline(write_timeout_);
  const Connection::Status failed = co_await connection_.send(first, second, third);
  connection_.clear_deadline();
  if (failed) hang_up();
  co_return !failed;
}

// Peeking leaves the bytes in the socket, so a watch that is stopped just as it completes loses
// nothing of the next request.
void Reply::watch() {
  connection_.socket().async_receive(
      boost::asio::buffer(&peeked_, 1), Connection::Socket::message_peek,
      [self = shared_from_this()](const Connection::Status& /*failed*/, std::size_t /*count*/) {
        self->look_for_hangup();
      });
}

// Bytes that wait, such as the next request or the last of TLS, hide the end from a peek.
void Reply::look_for_hangup() {
  if (!watching_) return;
  if (connection_.peer_closed()) return hang_up();
  next_look_.expires_after(kLookInterval);
  next_look_.async_wait([self = shared_from_this()](const Connection::Status& /*cancelled*/) {
    self->look_for_hangup();
  });
}

void Reply::hang_up() {
  gone_ = true;
  for (const auto& callback : std::exchange(hangup_callbacks_, {})) callback();
}

}  // namespace seamline::net
