#include "server/node.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "server/jobs.h"
#include "server/logging.h"
#include "server/metrics.h"
#include "server/mounts.h"
#include "server/probes.h"
#include "server/readiness.h"

namespace seamline::server {
namespace {

std::size_t cores() {
  return std::max(1U, std::thread::hardware_concurrency());
}

// A worker mostly waits for the disk, and writes that wait together share one commit.
std::size_t worker_threads() {
  return std::max<std::size_t>(16, 2 * cores());
}

net::Response refuse(std::string_view path, Error error) {
  const Mount& mount = mount_at(path);
  if (error.kind == ErrorKind::internal) {
    log_error("a request failed: " + error.message, json::Object().set("route", mount.name));
    error.message = "the request failed; the server's log says why";
  }
  return mount.refuse(path, error);
}

Result<net::TlsContext> load_tls(const config::Settings& settings) {
  if (settings.tls_certificate.empty()) return net::TlsContext();
  return net::load_identity(settings.tls_certificate, settings.tls_key);
}

// The first setting that differs and is read only at the start; empty if there is none.
std::string_view needing_restart(const config::Settings& before, const config::Settings& after) {
  if (before.listen != after.listen) return "server.listen";
  if (before.data != after.data) return "server.data";
  if (before.tls_certificate.empty() != after.tls_certificate.empty()) return "TLS";
  if (before.client_timeout != after.client_timeout) return "server.client_timeout";
  if (before.max_body_bytes != after.max_body_bytes) return "limits.max_body_bytes";
  return {};
}

Result<> attempt(const std::function<Result<>()>& work) try {
  return work();
} catch (const std::exception& exception) {
  return fail(ErrorKind::internal, exception.what());
}

class CountedAsRunning {
 public:
  CountedAsRunning(Metrics& metrics, const Mount& mount) : metrics_(metrics), mount_(mount) {
    metrics_.add_running(mount_.name, 1);
  }
  ~CountedAsRunning() { metrics_.add_running(mount_.name, -1); }
  CountedAsRunning(const CountedAsRunning&) = delete;
  CountedAsRunning& operator=(const CountedAsRunning&) = delete;

 private:
  Metrics& metrics_;
  const Mount& mount_;
};

}  // namespace

// The server comes last, so that it stops first.
struct Node::State {
  std::shared_ptr<Service> current() {
    const std::lock_guard lock(mutex);
    return services.back();
  }

  Result<> adopt(Configured configured) {
    auto service = Service::create({workers, metrics, quotas, readiness},
                                   std::move(configured.core), configured.settings);
    if (!service) return fail(service.error());
    const std::lock_guard lock(mutex);
    services.push_back(std::move(*service));
    return {};
  }

  Result<> replace(Configured configured) {
    const std::string_view fixed = needing_restart(current()->settings, configured.settings);
    if (!fixed.empty()) {
      return fail(ErrorKind::invalid, fmt::format("a change of {} needs a restart", fixed));
    }
    const auto tls = load_tls(configured.settings);
    if (!tls) return fail(tls.error());
    configured.core->serve_at(server->port());
    return adopt(std::move(configured)).map([&] { server->replace_tls(*tls); });
  }

  // Closing a service blocks, so it isn't left to the last request that used it.
  void close_unused_services() {
    std::vector<std::shared_ptr<Service>> unused;
    const std::lock_guard lock(mutex);
    for (auto& service : std::span(services).first(services.size() - 1)) {
      if (service.use_count() == 1) unused.push_back(std::move(service));
    }
    std::erase(services, nullptr);
  }

  net::Task<Result<>> screen(const net::Request& head) {
    const std::shared_ptr<Service> service = current();
    Result<> known = co_await check_is_known(*service, head);
    co_return known;
  }

  net::Task<> handle(net::Request& request, net::Responder& responder) {
    const std::shared_ptr<Service> service = current();
    const Mount& mount = mount_at(request.path());
    const CountedAsRunning running(metrics, mount);
    // It would only take a worker, and wait.
    if (mount.needs_store && readiness.is_stuck()) {
      net::Response refusal = mount.refuse(
          request.path(),
          {ErrorKind::unavailable, "the database doesn't answer", "store_unavailable"});
      co_await responder.send(std::move(refusal));
    } else {
      co_await mount.handle(*service, request, responder);
    }
  }

  void record(const net::Served& served) {
    const std::string_view route = mount_at(served.path).name;
    metrics.count_request(route, served.status, served.complete, served.duration);
    if (!current()->settings.log_requests) return;
    const auto micros = std::chrono::floor<std::chrono::microseconds>(served.duration);
    log_info("request", json::Object()
                            .set("route", route)
                            .set("status", served.status)
                            .set("complete", served.complete)
                            .set("duration_us", micros.count()));
  }

  void run(const Job& job, const std::stop_token& stop) {
    const Result<> done = attempt([&] { return job.run(*current(), stop); });
    if (done || stop.stop_requested()) return;
    metrics.count_job_failure(job.name);
    log_error("a job failed: " + done.error().message, json::Object().set("job", job.name));
  }

  void start_jobs() {
    threads.emplace_back([this](const std::stop_token& stop) {
      readiness.watch(stop, [this] { return probe_store(current()->core->store()); });
    });
    for (const Job& job : all_jobs()) {
      threads.emplace_back([this, &job](const std::stop_token& stop) {
        repeat(stop, job.pause, [&] { run(job, stop); });
      });
    }
    threads.emplace_back([this](const std::stop_token& stop) {
      repeat(stop, std::chrono::seconds(1), [this] { close_unused_services(); });
    });
  }

  Metrics metrics;
  gateway::Quotas quotas;
  Readiness readiness;
  net::Workers workers{worker_threads()};
  std::mutex mutex;
  std::vector<std::shared_ptr<Service>> services;  // The last is the current one.
  std::vector<std::jthread> threads;
  std::unique_ptr<net::Server> server;
};

Result<std::unique_ptr<Node>> Node::start(Configured configured) {
  auto tls = load_tls(configured.settings);
  if (!tls) return fail(tls.error());
  auto state = std::make_unique<State>();
  guard::Core& core = *configured.core;
  if (const auto adopted = state->adopt(std::move(configured)); !adopted) {
    return fail(adopted.error());
  }
  const config::Settings& settings = state->current()->settings;
  auto server = net::Server::start({.listen = settings.listen,
                                    .tls = std::move(*tls),
                                    .threads = (cores() + 1) / 2,
                                    .max_body_bytes = settings.max_body_bytes,
                                    .client_timeout = settings.client_timeout,
                                    .handle = std::bind_front(&State::handle, state.get()),
                                    .screen = std::bind_front(&State::screen, state.get()),
                                    .refuse = refuse,
                                    .record = std::bind_front(&State::record, state.get())});
  if (!server) return fail(server.error());
  state->server = std::move(*server);
  core.serve_at(state->server->port());
  state->start_jobs();
  return std::unique_ptr<Node>(new Node(std::move(state)));
}

Result<std::unique_ptr<Node>> Node::start(guard::Core& core, const config::Settings& settings) {
  const auto give_back = [](guard::Core* borrowed) {
    borrowed->log().observe({});
    borrowed->memories().limit_with({});
  };
  return start({std::shared_ptr<guard::Core>(&core, give_back), settings});
}

Node::Node(std::unique_ptr<State> state) : state_(std::move(state)) {}

Node::~Node() = default;

std::uint16_t Node::port() const {
  return state_->server->port();
}

Result<> Node::reload(const std::function<Result<Configured>()>& load) {
  Result<> outcome =
      attempt([&] { return load().and_then(std::bind_front(&State::replace, state_.get())); });
  state_->metrics.count_reload(outcome.has_value());
  if (outcome) {
    log_info("reloaded the configuration");
  } else {
    log_error("kept the old configuration: " + outcome.error().message);
  }
  return outcome;
}

void Node::drain() {
  log_info("draining");
  const std::size_t unfinished = state_->server->drain(state_->current()->settings.drain_timeout);
  log_info("stopped", json::Object().set("requests_cut_off", unfinished));
}

}  // namespace seamline::server
