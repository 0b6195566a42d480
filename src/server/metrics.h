#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

namespace seamline::gateway {
struct Report;
}

namespace seamline::upkeep {
struct Backlog;
}

namespace seamline::server {

// A node's counters, in Prometheus's text format. Labels are names from the program's own source,
// and the names of tools; never users' text. Thread-safe.
class Metrics {
 public:
  void add_running(std::string_view mount, int change);
  void count_request(std::string_view mount, int status, bool complete,
                     std::chrono::duration<double> duration);
  void count_exchange(const gateway::Report& report);
  void count_event(std::string_view action, std::string_view outcome);
  void count_job_failure(std::string_view job);
  void count_reload(bool applied);

  std::string render(std::span<const upkeep::Backlog> backlogs) const;

 private:
  // In seconds. A model's answer can take minutes.
  static constexpr auto kBounds =
      std::to_array({0.001, 0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 30.0, 120.0, 600.0});

  struct Histogram {
    void add(std::chrono::duration<double> duration);

    std::array<std::uint64_t, kBounds.size() + 1> counts{};
    double seconds = 0;
  };

  struct Traffic {
    std::int64_t running = 0;
    std::uint64_t cut_off = 0;
    std::map<int, std::uint64_t> by_status;
    Histogram durations;
  };

  struct Exchanges {
    std::map<int, std::uint64_t> by_provider_status;
    std::uint64_t calls_released = 0;
    std::uint64_t calls_held = 0;
    std::uint64_t reused_bytes = 0;
    Histogram checking;
  };

  class Family;

  std::string_view label_of_tool(const std::string& name);
  static void render_backlogs(std::string& out, std::span<const upkeep::Backlog> backlogs);
  void render_process(std::string& out) const;
  void render_traffic(std::string& out) const;
  void render_exchanges(std::string& out) const;

  mutable std::mutex mutex_;
  std::map<std::string_view, Traffic> traffic_;
  std::map<std::string_view, Exchanges> exchanges_;
  std::map<std::pair<std::string, std::string>, std::uint64_t> events_;
  std::set<std::string> tools_;
  // By tool, rule and outcome.
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, std::uint64_t> holds_;
  std::map<std::string_view, std::uint64_t> job_failures_;
  std::uint64_t reloads_applied_ = 0;
  std::uint64_t reloads_refused_ = 0;
  std::chrono::system_clock::time_point started_ = std::chrono::system_clock::now();
};

}  // namespace seamline::server
