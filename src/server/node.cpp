#include "server/node.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "api/api.h"
#include "gateway/gateway.h"

namespace seamline::server {
namespace {

constexpr std::chrono::seconds kUpkeepInterval{1};

std::size_t cores() {
  return std::max(1U, std::thread::hardware_concurrency());
}

// A worker mostly waits for the disk, and writes that wait together share one commit.
std::size_t worker_threads() {
  return std::max<std::size_t>(16, 2 * cores());
}

bool is_api(std::string_view path) {
  return path == "/api" || path.starts_with("/api/");
}

net::Response refuse(std::string_view path, Error error) {
  if (error.kind == ErrorKind::internal) {
    spdlog::error("a request failed: {}", error.message);
    error.message = "the request failed; the server's log says why";
  }
  return is_api(path) ? api::error_response(error) : gateway::error_response(path, error);
}

void keep_up(const std::stop_token& stop, guard::Core& core) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stopped.wait_for(lock, stop, kUpkeepInterval, [&] { return stop.stop_requested(); })) {
    try {
      core.store().keys().refresh();
      core.log().checkpoints().flush();
    } catch (const std::exception& exception) {
      spdlog::error("can't read the keys or write a checkpoint: {}", exception.what());
    }
  }
}

}  // namespace

// The server comes last, so that it stops first.
struct Node::State {
  State(guard::Core& core, std::unique_ptr<net::Client> client, const Settings& settings)
      : provider(std::move(client)),
        workers(worker_threads()),
        context{core, *provider, workers, {settings.max_json_depth, settings.max_turns}},
        upkeep(keep_up, std::ref(core)) {}

  net::Task<> handle(net::Request& request, net::Responder& responder) {
    if (is_api(request.path())) return answer_api(request, responder);
    if (request.path() == "/healthz") return answer_health(responder);
    return gateway::handle(context, request, responder);
  }

  static net::Task<> answer_health(net::Responder& responder) {
    net::Response response = net::json_response(200, R"({"status":"ok"})");
    co_await responder.send(std::move(response));
  }

  net::Task<> answer_api(const net::Request& request, net::Responder& responder) {
    net::Response response;
    std::function<void()> work = [&] { response = api::handle(context.core, request); };
    co_await workers.run(std::move(work));
    co_await responder.send(std::move(response));
  }

  std::unique_ptr<net::Client> provider;
  net::Workers workers;
  gateway::Context context;
  std::jthread upkeep;
  std::unique_ptr<net::Server> server;
};

Result<std::unique_ptr<Node>> Node::start(guard::Core& core, const Settings& settings) {
  auto provider = net::Client::create({settings.upstream_url, settings.upstream_ca_file,
                                       settings.connect_timeout, settings.silence_timeout});
  if (!provider) return fail(provider.error());
  auto state = std::make_unique<State>(core, std::move(*provider), settings);
  auto server = net::Server::start({.listen = settings.listen,
                                    .threads = (cores() + 1) / 2,
                                    .max_body_bytes = settings.max_body_bytes,
                                    .handle = std::bind_front(&State::handle, state.get()),
                                    .refuse = refuse});
  if (!server) return fail(server.error());
  state->server = std::move(*server);
  return std::unique_ptr<Node>(new Node(std::move(state)));
}

Node::Node(std::unique_ptr<State> state) : state_(std::move(state)) {}

Node::~Node() = default;

std::uint16_t Node::port() const {
  return state_->server->port();
}

}  // namespace seamline::server
