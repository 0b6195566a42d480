#include "net/connection.h"

#include <fmt/core.h>
#include <poll.h>

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

namespace seamline::net {
namespace {

namespace asio = boost::asio;
namespace ssl = asio::ssl;
using asio::ip::tcp;

auto into(Connection::Status& status) {
  return asio::redirect_error(asio::use_awaitable, status);
}

void send_without_delay(tcp::socket& socket) {
  Connection::Status ignored;
  socket.set_option(tcp::no_delay(true), ignored);
}

}  // namespace

struct Connection::Tls {
  Tls(Socket& socket, TlsContext given) : context(std::move(given)), stream(socket, *context) {}

  TlsContext context;
  ssl::stream<Socket&> stream;
};

Connection::Connection(Socket socket) : socket_(std::move(socket)), timer_(socket_.get_executor()) {
  if (socket_.is_open()) send_without_delay(socket_);
}

Connection::~Connection() = default;

Task<Result<>> Connection::connect(const HostPort& address) {
  Status status;
  // A look-up can't be interrupted; the system's resolver has its own time limit.
  tcp::resolver resolver(socket_.get_executor());
  const auto candidates = co_await resolver.async_resolve(
      address.host, address.port, tcp::resolver::numeric_service, into(status));
  for (const auto& candidate : candidates) {
    if (closed_) break;
    socket_.close(status);
    const tcp::endpoint endpoint = candidate.endpoint();
    co_await socket_.async_connect(endpoint, into(status));
    if (!status) break;
  }
  if (closed_) status = asio::error::operation_aborted;
  if (status) co_return fail(ErrorKind::upstream_failed, status.message());

  send_without_delay(socket_);
  co_return Result<>();
}

Task<Result<>> Connection::start_tls(const std::string& host, TlsContext trust) {
  tls_ = std::make_unique<Tls>(socket_, std::move(trust));
  SSL* const session = tls_->stream.native_handle();
  // An IP address is checked against the certificate too, but SNI carries only names.
  const bool is_ip = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1;
  if (!is_ip && (SSL_set1_host(session, host.c_str()) != 1 ||
                 SSL_set_tlsext_host_name(session, host.c_str()) != 1)) {
    co_return fail(ErrorKind::upstream_failed, "TLS can't use this host name");
  }

  Status status;
  co_await tls_->stream.async_handshake(ssl::stream_base::client, into(status));
  if (const auto verdict = SSL_get_verify_result(session); verdict != X509_V_OK) {
    co_return fail(ErrorKind::upstream_failed, fmt::format("its certificate was refused ({})",
                                                           X509_verify_cert_error_string(verdict)));
  }
  if (status) co_return fail(ErrorKind::upstream_failed, "TLS failed: " + status.message());
  co_return Result<>();
}

Task<Connection::Status> Connection::accept_tls(TlsContext identity) {
  tls_ = std::make_unique<Tls>(socket_, std::move(identity));
  Status status;
  co_await tls_->stream.async_handshake(ssl::stream_base::server, into(status));
  co_return status;
}

Task<> Connection::end_sending() {
  Status ignored;
  if (tls_) {
    SSL_set_shutdown(tls_->stream.native_handle(), SSL_RECEIVED_SHUTDOWN);
    co_await tls_->stream.async_shutdown(into(ignored));
    tls_.reset();
  }
  socket_.shutdown(Socket::shutdown_send, ignored);
}

Task<Connection::Status> Connection::receive() {
  Status status;
  const std::span<char> room = buffer_.prepare();
  const asio::mutable_buffer space(room.data(), room.size());
  std::size_t count = 0;
  if (tls_) {
    count = co_await tls_->stream.async_read_some(space, into(status));
  } else {
    count = co_await socket_.async_read_some(space, into(status));
  }
  buffer_.commit(count);
  co_return status;
}

Result<> Connection::feed(Parser& parser) {
  return parser.feed(unread()).map([&](std::size_t used) {
    buffer_.consume(used);
    if (parser.done()) buffer_.shrink();
  });
}

Task<Connection::Status> Connection::send(std::string_view first, std::string_view second,
                                          std::string_view third) {
  Status status;
  const std::array pieces = {asio::buffer(first), asio::buffer(second), asio::buffer(third)};
  if (tls_) {
    co_await asio::async_write(tls_->stream, pieces, into(status));
  } else {
    co_await asio::async_write(socket_, pieces, into(status));
  }
  co_return status;
}

// Deadlines move several times in each request, nearly always further off, so the timer is left
// alone and looks at the deadline when it fires.
void Connection::set_deadline(std::chrono::milliseconds from_now) {
  deadline_ = Clock::now() + from_now;
  if (deadline_ < timer_due_) start_timer();
}

void Connection::start_timer() {
  if (closed_) return;
  timer_due_ = deadline_;
  timer_.expires_at(timer_due_);
  timer_.async_wait([weak = weak_from_this()](const Status& cancelled) {
    const auto self = weak.lock();
    if (cancelled || !self) return;
    self->timer_due_ = Clock::time_point::max();
    if (self->deadline_ <= Clock::now()) {
      self->timed_out_ = true;
      self->close();
    } else if (self->deadline_ != Clock::time_point::max()) {
      self->start_timer();
    }
  });
}

void Connection::stop_timer() {
  deadline_ = timer_due_ = Clock::time_point::max();
  timer_.cancel();
}

bool Connection::is_quiet() {
  pollfd events{.fd = socket_.native_handle(), .events = POLLIN};
  return !closed_ && unread().empty() && ::poll(&events, 1, 0) == 0;
}

bool Connection::peer_closed() {
  pollfd events{.fd = socket_.native_handle(), .events = POLLRDHUP};
  return closed_ || ::poll(&events, 1, 0) > 0;
}

void Connection::close() {
  closed_ = true;
  stop_timer();
  Status ignored;
  socket_.close(ignored);
}

}  // namespace seamline::net
