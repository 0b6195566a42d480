#include "net/server.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <unordered_set>
#include <vector>

#include "base/text.h"
#include "base/url.h"
#include "net/connection.h"
#include "net/session.h"

namespace seamline::net {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

constexpr std::chrono::milliseconds kAcceptPause{250};

// One thread and the sessions that it serves. Its methods may be called from any thread.
class Loop {
 public:
  asio::io_context& context() { return context_; }

  void start() {
    thread_ = std::thread([this] { context_.run(); });
  }

  void serve(std::shared_ptr<Session> accepted, std::function<void()> on_end) {
    asio::post(context_, [this, session = std::move(accepted), ended = std::move(on_end)] {
      sessions_.insert(session);
      asio::co_spawn(context_, session->run(), [this, session, ended](const std::exception_ptr&) {
        sessions_.erase(session);
        ended();
      });
    });
  }

  void drain() {
    asio::post(context_, [this] {
      for (const auto& session : sessions_) session->drain();
    });
  }

  // The thread ends when the last handler has returned.
  void stop() {
    asio::post(context_, [this] {
      for (const auto& session : sessions_) session->close();
      work_.reset();
    });
  }

  void join() {
    if (thread_.joinable()) thread_.join();
  }

 private:
  asio::io_context context_{1};
  asio::executor_work_guard<asio::io_context::executor_type> work_{context_.get_executor()};
  std::unordered_set<std::shared_ptr<Session>> sessions_;
  std::thread thread_;
};

}  // namespace

// The first loop also accepts, and deals connections out in turn.
struct Server::State {
  explicit State(ServerOptions given)
      : options(std::move(given)),
        loops(std::max<std::size_t>(options.threads, 1)),
        acceptor(loops.front().context()),
        pause(acceptor.get_executor()) {}

  void listen(const HostPort& address) {
    tcp::resolver resolver(acceptor.get_executor());
    const tcp::endpoint endpoint =
        *resolver.resolve(address.host, address.port, tcp::resolver::numeric_service).begin();
    acceptor = tcp::acceptor(acceptor.get_executor(), endpoint, /*reuse_addr=*/true);
    port = acceptor.local_endpoint().port();
  }

  void accept() {
    Loop& loop = loops[turn++ % loops.size()];
    const asio::any_io_executor home = loop.context().get_executor();
    acceptor.async_accept(home, [this, &loop](Connection::Status failed, tcp::socket socket) {
      if (!acceptor.is_open()) return;
      if (!failed) {
        serve(loop, std::move(socket));
        return accept();
      }
      // Most likely the process is out of descriptors, and trying again at once would spin.
      spdlog::warn("can't accept a connection: {}", failed.message());
      pause.expires_after(kAcceptPause);
      pause.async_wait([this](Connection::Status /*cancelled*/) { accept(); });
    });
  }

  void serve(Loop& loop, tcp::socket socket) {
    const std::lock_guard lock(mutex);
    if (sessions == options.max_connections) return;
    ++sessions;
    loop.serve(std::make_shared<Session>(std::move(socket), options, tls, uploading), [this] {
      const std::lock_guard ending(mutex);
      if (--sessions == 0) changed.notify_all();
    });
  }

  // On the accepting thread, so that no connection reaches a loop after `then` has.
  void stop_listening(void (Loop::*then)()) {
    asio::post(acceptor.get_executor(), [this, then] {
      Connection::Status ignored;
      acceptor.close(ignored);
      for (Loop& loop : loops) (loop.*then)();
      const std::lock_guard lock(mutex);
      listening = false;
      changed.notify_all();
    });
  }

  const ServerOptions options;
  std::atomic<std::size_t> uploading = 0;

  std::mutex mutex;  // Guards the next four.
  std::condition_variable changed;
  TlsContext tls = options.tls;
  std::size_t sessions = 0;
  bool listening = true;

  std::vector<Loop> loops;
  tcp::acceptor acceptor;
  asio::steady_timer pause;
  std::uint16_t port = 0;
  std::size_t turn = 0;
};

Result<std::unique_ptr<Server>> Server::start(ServerOptions options) {
  const auto address = parse_listen_address(options.listen);
  if (!address) return fail(address.error());
  auto state = std::make_unique<State>(std::move(options));
  try {
    state->listen(*address);
  } catch (const boost::system::system_error& error) {
    return fail(ErrorKind::invalid,
                fmt::format("Can't listen on {}: {}. Choose another address or port.",
                            text::printable(state->options.listen), error.code().message()));
  }
  state->accept();
  for (Loop& loop : state->loops) loop.start();
  return std::unique_ptr<Server>(new Server(std::move(state)));
}

Server::Server(std::unique_ptr<State> state) : state_(std::move(state)) {}

Server::~Server() {
  state_->stop_listening(&Loop::stop);
  for (Loop& loop : state_->loops) loop.join();
}

std::uint16_t Server::port() const {
  return state_->port;
}

void Server::replace_tls(TlsContext tls) {
  const std::lock_guard lock(state_->mutex);
  state_->tls = std::move(tls);
}

std::size_t Server::drain(std::chrono::milliseconds timeout) {
  state_->stop_listening(&Loop::drain);
  std::unique_lock lock(state_->mutex);
  state_->changed.wait_for(lock, timeout,
                           [&] { return !state_->listening && state_->sessions == 0; });
  return state_->sessions;
}

}  // namespace seamline::net
