#include "net/session.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace seamline::net {
namespace {

constexpr std::chrono::seconds kLingerTime{5};
constexpr int kClientLeft = 499;  // As in nginx's logs.
// A length that a known client only announces gets no more room than this. Pages that aren't
// written to take no memory.
constexpr std::uint64_t kMaxReservedBytes = std::uint64_t{16} * 1024 * 1024;
// A body up to this size is read from anyone, and whatever else is arriving.
constexpr std::size_t kSmallBodyBytes = std::size_t{64} * 1024;

bool is_loopback(Connection::Socket& socket) {
  namespace ip = boost::asio::ip;
  Connection::Status failed;
  const ip::address peer = socket.remote_endpoint(failed).address();
  if (peer.is_v6() && peer.to_v6().is_v4_mapped()) {
    return ip::make_address_v4(ip::v4_mapped, peer.to_v6()).is_loopback();
  }
  return !failed && peer.is_loopback();
}

// Two readers of a request could each believe a different Host.
Result<> check_host(const Message& message) {
  const auto hosts = std::ranges::count_if(message.headers, [](const Header& header) {
    return text::equal_ignoring_case(header.first, "host");
  });
  if (hosts == 1 || (hosts == 0 && message.is_http_1_0)) return {};
  return fail(ErrorKind::invalid, "A request needs exactly one Host header.", "malformed_http");
}

Result<> check_body_size(std::uint64_t bytes, std::size_t limit) {
  if (bytes <= limit) return {};
  return fail(ErrorKind::too_large,
              fmt::format("The request's body is over the limit of {} bytes. Send less, or raise "
                          "the server's limit.",
                          limit),
              "body_too_large");
}

bool waits_for_continue(const Message& message) {
  const std::string* expect = find_header(message.headers, "expect");
  return expect != nullptr && !message.is_http_1_0 &&
         text::equal_ignoring_case(*expect, "100-continue");
}

}  // namespace

Session::Session(Connection::Socket socket, const ServerOptions& options, TlsContext tls,
                 std::atomic<std::size_t>& uploading)
    : connection_(std::make_shared<Connection>(std::move(socket))),
      options_(options),
      tls_(std::move(tls)),
      uploading_(uploading),
      from_loopback_(is_loopback(connection_->socket())) {}

Task<> Session::run() {
  try {
    Connection::Status failed;
    if (tls_) {
      connection_->set_deadline(options_.client_timeout);
      failed = co_await connection_->accept_tls(tls_);
    }
    for (bool open = !failed; open;) open = co_await exchange();
  } catch (const std::exception& exception) {
    spdlog::error("a connection failed: {}", exception.what());
  }
  uploading_ -= own_upload_;
  close();
}

void Session::drain() {
  draining_ = true;
  if (idle_ && connection_->is_quiet()) close();
}

Task<bool> Session::await_request() {
  if (!connection_->unread().empty()) co_return true;
  idle_ = true;
  if (draining_) drain();
  connection_->set_deadline(options_.idle_timeout);
  const Connection::Status failed = co_await connection_->receive();
  idle_ = false;
  co_return !failed;
}

Task<bool> Session::exchange() {
  const bool has_request = co_await await_request();
  if (!has_request) co_return false;
  Parser parser(Parser::Reads::request);
  connection_->set_deadline(options_.client_timeout);
  const Result<> read = co_await read_request(parser);
  connection_->clear_deadline();
  uploading_ -= std::exchange(own_upload_, 0);
  if (connection_->closed()) co_return false;

  Message& message = parser.message();
  if (!read) std::string().swap(message.body);
  const Reply::Terms terms{.keep_alive = read && parser.keep_alive(),
                           .may_chunk = !message.is_http_1_0,
                           .head_only = message.method == "HEAD",
                           .draining = &draining_};
  const auto reply = std::make_shared<Reply>(*connection_, terms, options_.client_timeout);
  Request request{std::move(message.method),
                  std::move(message.target),
                  std::move(message.headers),
                  std::move(message.body),
                  from_loopback_,
                  tls_ != nullptr};
  const std::string path(request.path());  // The handler may move the request away.
  const auto start = std::chrono::steady_clock::now();
  if (read) {
    co_await answer(request, path, *reply);
  } else {
    co_await refuse(path, read.error(), *reply);
  }
  if (options_.record) {
    options_.record({path, reply->started() ? reply->status() : kClientLeft, reply->complete(),
                     std::chrono::steady_clock::now() - start});
  }

  if (reply->complete() && reply->keeps_alive()) co_return true;
  if (reply->complete()) {
    co_await linger();
  } else if (!terms.may_chunk) {
    // Without chunks, only a reset tells a cut-off from the end.
    Connection::Status ignored;
    connection_->socket().set_option(Connection::Socket::linger(true, 0), ignored);
  }
  co_return false;
}

Task<Result<>> Session::read_request(Parser& parser) {
  Message& message = parser.message();
  Result<> read = connection_->feed(parser);
  while (read && !parser.has_head()) read = co_await read_more(parser);
  if (!read) co_return read;

  const std::uint64_t announced = parser.content_length().value_or(0);
  read = check_host(message);
  if (read) read = check_body_size(announced, options_.max_body_bytes);
  if (!read) co_return read;

  if (!parser.done() && waits_for_continue(message)) {
    co_await connection_->send("HTTP/1.1 100 Continue\r\n\r\n");
  }
  bool is_screened = !options_.screen;
  message.body.reserve(std::min<std::uint64_t>(announced, kSmallBodyBytes));
  read = connection_->feed(parser);
  while (read) {
    read = check_body_size(message.body.size(), options_.max_body_bytes);
    if (!read || parser.done()) break;
    if (!is_screened && std::max<std::uint64_t>(announced, message.body.size()) > kSmallBodyBytes) {
      is_screened = true;
      const Request head{message.method, message.target, message.headers, "",
                         from_loopback_, tls_ != nullptr};
      read = co_await options_.screen(head);
      if (read) message.body.reserve(std::min(announced, kMaxReservedBytes));
    }
    if (read) read = count_upload(message.body.size());
    if (read) read = co_await read_more(parser);
  }
  co_return read;
}

Task<Result<>> Session::read_more(Parser& parser) {
  const Connection::Status failed = co_await connection_->receive();
  if (failed) co_return fail(ErrorKind::invalid, "The request was cut off.", "malformed_http");
  co_return connection_->feed(parser);
}

// Bodies that never end must not fill the memory. Small requests go on while that lasts.
Result<> Session::count_upload(std::size_t bytes) {
  if (bytes <= std::min(kSmallBodyBytes, options_.max_body_bytes / 2)) return {};
  const std::size_t all = uploading_ += bytes - std::exchange(own_upload_, bytes);
  if (all <= options_.max_full_uploads * options_.max_body_bytes) return {};
  return fail(ErrorKind::over_quota,
              "The server is receiving too many large requests at once. Try again shortly.",
              "server_busy");
}

Task<> Session::answer(Request& request, std::string_view path, Reply& reply) {
  std::optional<Error> thrown;
  try {
    co_await options_.handle(request, reply);
  } catch (const std::exception& exception) {
    thrown = Error{ErrorKind::internal, exception.what()};
  }
  reply.stop_watching();
  if (!reply.started()) {
    const Error error = thrown.value_or(Error{ErrorKind::internal, "The request got no answer."});
    if (thrown || !reply.client_gone()) co_await refuse(path, error, reply);
  } else if (thrown) {
    spdlog::error("a request failed after its answer began: {}", thrown->message);
  }
}

Task<bool> Session::refuse(std::string_view path, const Error& error, Reply& reply) const {
  if (options_.refuse) return reply.send(options_.refuse(path, error));
  return reply.send({status_of(error.kind), {{"Content-Type", "text/plain"}}, error.message});
}

// Closing with bytes unread resets the connection, and a client that is still sending its body
// would lose the answer.
Task<> Session::linger() {
  connection_->set_deadline(kLingerTime);
  co_await connection_->end_sending();
  idle_ = true;
  if (draining_) drain();
  for (Connection::Status failed; !failed;) {
    connection_->discard_unread();
    failed = co_await connection_->receive();
  }
}

}  // namespace seamline::net
