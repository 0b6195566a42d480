#include "net/client.h"

#include <fmt/core.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/this_coro.hpp>
#include <cstdlib>
#include <optional>

#include "base/url.h"
#include "net/connection.h"
#include "net/head.h"
#include "net/idle_pool.h"
#include "net/parser.h"
#include "net/proxy.h"

namespace seamline::net {
namespace {

namespace asio = boost::asio;

constexpr std::size_t kMaxFetchedBytes = std::size_t{256} * 1024 * 1024;

struct Upstream {
  ClientOptions options;
  BaseUrl url;
  TlsContext trust;
  std::optional<Proxy> proxy;

  // Without TLS there is no tunnel, and the proxy is asked for the whole URL.
  bool is_forwarded() const { return proxy && !url.tls; }
};

std::string credentials_for(const Proxy& proxy) {
  if (proxy.authorization.empty()) return {};
  return fmt::format("Proxy-Authorization: {}\r\n", proxy.authorization);
}

std::string host_and_port(const HostPort& address) {
  const bool is_ipv6 = address.host.find(':') != std::string::npos;
  return (is_ipv6 ? '[' + address.host + ']' : address.host) + ':' + address.port;
}

Result<std::string> head_for(const Request& request, const Upstream& upstream,
                             const std::string& path) {
  const BaseUrl& url = upstream.url;
  std::string framing = fmt::format("Host: {}\r\n", url.authority);
  if (!request.body.empty() || (request.method != "GET" && request.method != "HEAD")) {
    framing += fmt::format("Content-Length: {}\r\n", request.body.size());
  }
  // Without this header a server may pick any compression.
  if (find_header(request.headers, "accept-encoding") == nullptr) {
    framing += "Accept-Encoding: identity\r\n";
  }
  std::string target = path + request.target;
  if (!target.starts_with('/')) target.insert(0, "/");
  if (upstream.is_forwarded()) {
    target.insert(0, "http://" + url.authority);
    framing += credentials_for(*upstream.proxy);
  }
  return request_head(request.method, target, request.headers, framing);
}

// Asks the proxy at the other end of `connection` to pass its bytes to the upstream.
Task<Result<>> open_tunnel(Connection& connection, const Upstream& upstream) {
  const std::string head =
      fmt::format("CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n{1}\r\n",
                  host_and_port(upstream.url.address), credentials_for(*upstream.proxy));
  Connection::Status failed = co_await connection.send(head);
  Parser answer(Parser::Reads::response_to_head);
  while (!failed && !answer.has_head()) {
    failed = co_await connection.receive();
    if (!failed && !connection.feed(answer)) break;
  }
  if (answer.has_head() && answer.message().status / 100 != 2) {
    co_return fail(ErrorKind::upstream_failed,
                   fmt::format("the proxy answered {}", answer.message().status));
  }
  // Bytes that came before the handshake would be read as if TLS had vouched for them.
  if (!answer.has_head() || !connection.unread().empty()) {
    co_return fail(ErrorKind::upstream_failed, "the proxy opened no tunnel");
  }
  co_return Result<>();
}

Task<Result<>> reach(Connection& connection, const Upstream& upstream) {
  const HostPort& first_hop = upstream.proxy ? upstream.proxy->address : upstream.url.address;
  Result<> reached = co_await connection.connect(first_hop);
  if (!reached || !upstream.url.tls) co_return reached;
  if (upstream.proxy) reached = co_await open_tunnel(connection, upstream);
  if (reached) reached = co_await connection.start_tls(upstream.url.address.host, upstream.trust);
  co_return reached;
}

class HttpCall final : public Call {
 public:
  HttpCall(std::shared_ptr<const Upstream> upstream, std::string_view path)
      : upstream_(std::move(upstream)), path_(path) {}

  // A request is sent once: a provider that failed to answer may still have run it.
  Task<Result<Response>> send(Request request) override {
    if (failure_) co_return fail(*failure_);
    const auto head = head_for(request, *upstream_, path_);
    if (!head) co_return fail(head.error());
    co_await connect();
    if (failure_) co_return fail(*failure_);

    connection_->set_deadline(upstream_->options.silence_timeout);
    // A server may refuse a request and close before reading it all. Its answer still counts.
    const Connection::Status unsent = co_await connection_->send(*head, request.body);
    sent_whole_ = !unsent;
    std::string().swap(request.body);  // The answer may take minutes.
    do {
      parser_.emplace(request.method == "HEAD" ? Parser::Reads::response_to_head
                                               : Parser::Reads::response);
      parse();
      while (!failure_ && !parser_->has_head()) co_await receive();
      if (failure_) co_return fail(*failure_);
    } while (parser_->message().status / 100 == 1);
    if (upstream_->is_forwarded() && parser_->message().status == 407) {
      give_up("can't be reached: the proxy answered 407");
      co_return fail(*failure_);
    }

    Response response{parser_->message().status, std::move(parser_->message().headers)};
    parse();
    release_if_done();
    co_return response;
  }

  Task<Result<std::string_view>> read_some() override {
    std::string& body = parser_.value().message().body;
    while (body.empty() && connection_ && !failure_) {
      co_await receive();
      release_if_done();
    }
    // Bytes that came before a failure are handed out first.
    if (failure_ && (cancelled_ || body.empty())) co_return fail(*failure_);
    handed_out_.clear();
    handed_out_.swap(body);
    co_return std::string_view(handed_out_);
  }

  Task<Result<std::string>> read_all(std::size_t max_bytes) override {
    std::string& body = parser_.value().message().body;
    while (body.size() <= max_bytes && connection_ && !failure_) {
      co_await receive();
      release_if_done();
    }
    if (body.size() > max_bytes) give_up(fmt::format("sent more than {} bytes", max_bytes));
    if (failure_) co_return fail(*failure_);
    co_return std::exchange(body, {});
  }

  void cancel() override {
    cancelled_ = true;
    give_up("was left before it had answered");
  }

 private:
  Task<> connect() {
    const asio::any_io_executor executor = co_await asio::this_coro::executor;
    pool_ = &IdlePool::of(executor);
    connection_ = pool_->take(upstream_);
    if (connection_) co_return;

    connection_ = std::make_shared<Connection>(Connection::Socket(executor));
    connection_->set_deadline(upstream_->options.connect_timeout);
    const Result<> connected = co_await reach(*connection_, *upstream_);
    if (connection_->timed_out()) {
      time_out("took no connection", upstream_->options.connect_timeout);
    } else if (!connected) {
      give_up("can't be reached: " + connected.error().message);
    }
  }

  Task<> receive() {
    connection_->set_deadline(upstream_->options.silence_timeout);
    const Connection::Status failed = co_await connection_->receive();
    connection_->clear_deadline();
    if (!failed) {
      parse();
    } else if (connection_->timed_out()) {
      time_out("sent nothing", upstream_->options.silence_timeout);
    } else if (failed != asio::error::eof || !parser_->feed_end()) {
      give_up(parser_->has_head() ? "cut its answer off" : "closed the connection unanswered");
    }
  }

  void parse() {
    if (const Result<> parsed = connection_->feed(*parser_); !parsed) {
      std::string_view reason = parsed.error().message;
      if (reason.ends_with('.')) reason.remove_suffix(1);
      give_up(fmt::format("sent an answer that can't be read. {}", reason));
    }
  }

  void release_if_done() {
    if (failure_ || !parser_->done()) return;
    auto connection = std::exchange(connection_, nullptr);
    if (sent_whole_ && parser_->keep_alive()) pool_->put(upstream_, std::move(connection));
  }

  void time_out(std::string_view what, std::chrono::duration<double> limit) {
    give_up(fmt::format("{} for {:g} s", what, limit.count()), ErrorKind::upstream_timeout);
  }

  // The first failure is the cause; later ones follow from it.
  void give_up(std::string_view what, ErrorKind kind = ErrorKind::upstream_failed) {
    if (connection_) connection_->close();
    if (failure_) return;
    std::string server = upstream_->url.authority;
    if (upstream_->proxy) {
      server += fmt::format(", behind the proxy {},", host_and_port(upstream_->proxy->address));
    }
    failure_ = Error{kind, fmt::format("The server at {} {}.", server, what)};
  }

  std::shared_ptr<const Upstream> upstream_;
  std::string path_;
  IdlePool* pool_ = nullptr;
  std::shared_ptr<Connection> connection_;  // Null again once the response has all arrived.
  std::optional<Parser> parser_;
  std::string handed_out_;
  std::optional<Error> failure_;
  bool sent_whole_ = false;
  bool cancelled_ = false;
};

Task<> fetch_into(Result<Response>& response, Call& call, Request request) {
  response = co_await call.send(std::move(request));
  if (!response) co_return;
  Result<std::string> body = co_await call.read_all(kMaxFetchedBytes);
  if (body) {
    response->body = std::move(*body);
  } else {
    response = fail(body.error());
  }
}

}  // namespace

struct Client::State : Upstream {};

Result<std::unique_ptr<Client>> Client::create(const ClientOptions& options) {
  auto url = parse_base_url(options.base_url);
  if (!url) return fail(url.error());
  auto trust = url->tls ? load_trust(options.ca_file) : TlsContext();
  if (!trust) return fail(trust.error());
  auto proxy = proxy_for(*url, [](const char* name) {
    return std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  });
  if (!proxy) return fail(proxy.error());
  return std::unique_ptr<Client>(new Client(std::make_shared<State>(
      Upstream{options, std::move(*url), std::move(*trust), std::move(*proxy)})));
}

Client::Client(std::shared_ptr<State> state) : state_(std::move(state)) {}

Client::~Client() = default;

std::string_view Client::path() const {
  return state_->url.path;
}

std::shared_ptr<Call> Client::call_under(std::string_view other_path) {
  return std::make_shared<HttpCall>(state_, other_path);
}

Result<Response> Client::fetch(Request request, const std::stop_token& stop) {
  // The loop outlives the fetch so that its idle connections do.
  thread_local asio::io_context loop(1);
  const auto call = std::make_shared<HttpCall>(state_, path());
  const std::stop_callback on_stop(
      stop, [&home = loop, call] { asio::post(home, [call] { call->cancel(); }); });
  Result<Response> response;
  std::exception_ptr thrown;
  asio::co_spawn(loop, fetch_into(response, *call, std::move(request)),
                 [&](const std::exception_ptr& exception) {
                   thrown = exception;
                   call->cancel();
                 });
  loop.restart();
  loop.run();
  if (thrown) std::rethrow_exception(thrown);
  return response;
}

}  // namespace seamline::net
