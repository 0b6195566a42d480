// Plays conversations against a proxy, one to a connection, and prints a line of JSON for each
// window of history sizes: what the proxy spent on the requests in it.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <ctime>
#include <map>
#include <optional>

#include "agent.h"
#include "base/json_writer.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>

namespace seamline::bench {
namespace {

struct Options {
  std::string base_url;
  net::Headers headers;
  std::vector<pid_t> processes;
  std::size_t connections = 64;
  std::vector<std::size_t> bounds{40'000, 60'000};
  std::size_t batches = 1;
  std::uint64_t seed = 0;
  bool stateless = false;
  bool without_ids = false;
  bool is_coding = false;
  bool streams = false;
  bool holds = false;
  bool tampers = false;
};

struct Window : Tally {
  std::chrono::nanoseconds cpu{};
  std::chrono::nanoseconds elapsed{};
};

// User and system time of all threads; /proc/PID/stat rounds the same counter to 10 ms. Nothing for
// a process that has ended, as PostgreSQL's helpers do.
std::optional<std::chrono::nanoseconds> cpu_time_of(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) return {};
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::string to_json(const Window& window) {
  json::Array first_tokens;
  for (const auto delay : window.first_tokens) first_tokens.add(delay.count());
  return json::Object()
      .set("requests", window.requests)
      .set("history_bytes", window.history_bytes)
      .set("cpu_ns", window.cpu.count())
      .set("elapsed_ns", window.elapsed.count())
      .set("first_tokens_ns", first_tokens)
      .str();
}

class Crowd {
 public:
  explicit Crowd(const Options& options) : options_(options), seeds_(options.seed) {
    while (agents_.size() < options.connections) {
      agents_.emplace_back(options.base_url, options.headers, agents_.size());
    }
  }

  // New conversations grow, unmeasured, to the first bound.
  void begin_batch() {
    const std::size_t bytes = options_.bounds.front();
    for (Agent& agent : agents_) {
      agent.start_conversation(seeds_(), !options_.without_ids, options_.is_coding);
      Conversation& conversation = agent.conversation();
      while (options_.stateless && conversation.history_bytes() < bytes) conversation.advance();
    }
    Tally ignored;
    run([&](Agent& agent) { return agent.talk_until(bytes, false, ignored); });
    if (options_.tampers) agents_.front().conversation().tamper();
  }

  void measure_until(std::size_t bytes, Window& window) {
    std::map<pid_t, std::chrono::nanoseconds> cpu_before;
    for (const pid_t process : options_.processes) {
      if (const auto time = cpu_time_of(process)) cpu_before[process] = *time;
    }
    const auto start = std::chrono::steady_clock::now();
    run([&](Agent& agent) { return agent.talk_until(bytes, options_.streams, window); });
    window.elapsed += std::chrono::steady_clock::now() - start;
    for (const auto& [process, before] : cpu_before) {
      window.cpu += cpu_time_of(process).value_or(before) - before;
    }
  }

  void hold_streams() {
    run([](Agent& agent) { return agent.hold_stream(); });
  }

 private:
  void run(const std::function<net::Task<>(Agent&)>& task_of) {
    std::size_t running = agents_.size();
    for (Agent& agent : agents_) {
      boost::asio::co_spawn(loop_, task_of(agent), [&](const std::exception_ptr& thrown) {
        if (thrown) std::rethrow_exception(thrown);
        if (--running == 0) loop_.stop();
      });
    }
    loop_.restart();
    loop_.run();
  }

  const Options& options_;
  std::mt19937_64 seeds_;
  boost::asio::io_context loop_{1};
  std::vector<Agent> agents_;
};

void play(const Options& options) {
  Crowd crowd(options);
  if (options.holds) {
    crowd.begin_batch();
    fmt::print("grown\n");
    std::fflush(stdout);
    std::getchar();
    crowd.hold_streams();
    fmt::print("open\n");
    std::fflush(stdout);
    std::getchar();
    return;
  }
  std::vector<Window> windows(options.bounds.size() - 1);
  for (std::size_t batch = 0; batch < options.batches; ++batch) {
    crowd.begin_batch();
    for (std::size_t i = 0; i < windows.size(); ++i) {
      crowd.measure_until(options.bounds[i + 1], windows[i]);
    }
  }
  for (const Window& window : windows) fmt::print("{}\n", to_json(window));
}

}  // namespace
}  // namespace seamline::bench

int main(int argc, char** argv) try {
  seamline::bench::Options options;
  CLI::App app("Plays conversations against a proxy, and measures what it spends on them.");
  app.add_option("--base-url", options.base_url)->required();
  app.add_option("--header", options.headers, "A name and a value");
  app.add_option("--process", options.processes, "Ids of the proxy's processes");
  app.add_option("--connections", options.connections)->check(CLI::PositiveNumber);
  app.add_option("--bounds", options.bounds, "The windows' edges, in bytes of history");
  app.add_option("--batches", options.batches, "Conversations for each connection");
  app.add_option("--seed", options.seed);
  app.add_flag("--stateless", options.stateless, "Don't send the turns before the first window");
  app.add_flag("--without-ids", options.without_ids, "Send no conversation's id");
  app.add_flag("--coding", options.is_coding, "Play a coding agent's sessions");
  app.add_flag("--stream", options.streams, "Stream, and time each text's first token");
  app.add_flag("--hold", options.holds, "Keep a stream open on each connection until input ends");
  app.add_flag("--tamper", options.tampers, "Alter an old turn, to see that the proxy notices");
  CLI11_PARSE(app, argc, argv);
  seamline::bench::play(options);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
