// Plays conversations against a proxy, one to a connection, and prints as JSON what the proxy spent
// on the requests whose history was near the size asked for.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <ctime>

#include "base/json_writer.h"
#include "conversation.h"
#include "net/client.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

namespace seamline::bench {
namespace {

struct Options {
  std::string base_url;
  std::string token;
  std::vector<pid_t> processes;
  std::size_t connections = 64;
  std::size_t history_bytes = 50'000;
  std::size_t batches = 1;
  std::uint64_t seed = 0;
  bool tamper = false;
};

struct Tally {
  std::size_t requests = 0;
  std::size_t history_bytes = 0;
};

template <typename T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// User and system time of all threads. /proc/PID/stat rounds the same counter to 10 ms.
std::chrono::nanoseconds cpu_time_of(const std::vector<pid_t>& processes) {
  std::chrono::nanoseconds total{};
  for (const pid_t process : processes) {
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) {
      throw std::runtime_error(fmt::format("can't read the CPU time of process {}", process));
    }
    total += std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  }
  return total;
}

// One user with one connection.
class Agent {
 public:
  Agent(const Options& options, std::size_t number)
      : client_(or_throw(net::Client::create({.base_url = options.base_url}))),
        token_(options.token),
        user_(fmt::format("user-{}", number)) {}

  void start_conversation(std::uint64_t seed) {
    conversation_ = Conversation(seed);
    conversation_id_ = random_id("bench");
  }

  void tamper() { conversation_.tamper(); }

  net::Task<> talk_until(std::size_t history_bytes, Tally& tally) {
    while (conversation_.history_bytes() < history_bytes) {
      ++tally.requests;
      tally.history_bytes += conversation_.history_bytes();
      const auto call = client_->call();
      net::Request request = next_request();
      auto head = co_await call->send(std::move(request));
      const int status = or_throw(std::move(head)).status;
      auto read = co_await call->read_all(kMaxResponseBytes);
      const std::string body = or_throw(std::move(read));
      if (status != 200) throw std::runtime_error(fmt::format("status {}: {}", status, body));
      or_throw(conversation_.advance(body));
    }
  }

 private:
  static constexpr std::size_t kMaxResponseBytes = 1'000'000;

  net::Request next_request() const {
    return {"POST",
            "/chat/completions",
            {{"Content-Type", "application/json"},
             {"X-Seamline-Token", token_},
             {"X-Seamline-User", user_},
             {"X-Seamline-Conversation", conversation_id_}},
            conversation_.request()};
  }

  std::unique_ptr<net::Client> client_;
  std::string token_;
  std::string user_;
  std::string conversation_id_;
  Conversation conversation_{0};
};

// In each batch, new conversations grow unmeasured to 80% of the size, then measured to 120%.
std::string measure(const Options& options) {
  std::vector<Agent> agents;
  while (agents.size() < options.connections) agents.emplace_back(options, agents.size());
  boost::asio::io_context loop(1);
  const auto talk_until = [&](std::size_t percent, Tally& tally) {
    for (Agent& agent : agents) {
      boost::asio::co_spawn(loop, agent.talk_until(options.history_bytes * percent / 100, tally),
                            [](const std::exception_ptr& thrown) {
                              if (thrown) std::rethrow_exception(thrown);
                            });
    }
    loop.restart();
    loop.run();
  };

  Tally growing;
  Tally measured;
  std::chrono::nanoseconds cpu{};
  std::chrono::nanoseconds elapsed{};
  std::mt19937_64 seeds(options.seed);
  for (std::size_t batch = 0; batch < options.batches; ++batch) {
    for (Agent& agent : agents) agent.start_conversation(seeds());
    talk_until(80, growing);
    if (options.tamper) agents.front().tamper();
    const auto cpu_before = cpu_time_of(options.processes);
    const auto start = std::chrono::steady_clock::now();
    talk_until(120, measured);
    elapsed += std::chrono::steady_clock::now() - start;
    cpu += cpu_time_of(options.processes) - cpu_before;
  }
  return json::Object()
      .set("requests", measured.requests)
      .set("history_bytes", measured.history_bytes)
      .set("cpu_ns", cpu.count())
      .set("elapsed_ns", elapsed.count())
      .str();
}

}  // namespace
}  // namespace seamline::bench

int main(int argc, char** argv) try {
  seamline::bench::Options options;
  CLI::App app("Plays conversations against a proxy, and measures its CPU time.");
  app.add_option("--base-url", options.base_url)->required();
  app.add_option("--process", options.processes, "Ids of the proxy's processes")->required();
  app.add_option("--token", options.token, "An agent's token");
  app.add_option("--connections", options.connections)->check(CLI::PositiveNumber);
  app.add_option("--history-bytes", options.history_bytes)->check(CLI::Range(10'000, 10'000'000));
  app.add_option("--batches", options.batches)->check(CLI::PositiveNumber);
  app.add_option("--seed", options.seed);
  app.add_flag("--tamper", options.tamper, "Alter an old turn, to see that the proxy notices");
  CLI11_PARSE(app, argc, argv);
  fmt::print("{}\n", seamline::bench::measure(options));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
