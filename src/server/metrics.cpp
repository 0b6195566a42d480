#include "server/metrics.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include "gateway/gateway.h"
#include "upkeep/backlog.h"

namespace seamline::server {
namespace {

std::string label(std::string_view name, const auto& value) {
  return fmt::format("{}=\"{}\"", name, value);
}

std::int64_t resident_bytes() {
  std::int64_t all_pages = 0;
  std::int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * ::sysconf(_SC_PAGESIZE);
}

}  // namespace

// Writes a metric's heading, and then its samples.
class Metrics::Family {
 public:
  Family(std::string& out, std::string_view name, std::string_view type, std::string_view help)
      : out_(out), name_(name) {
    out_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }

  void add(auto value) { out_ += fmt::format("{} {}\n", name_, value); }
  void add(std::string_view labels, auto value, std::string_view suffix = {}) {
    out_ += fmt::format("{}{}{{{}}} {}\n", name_, suffix, labels, value);
  }

  void add_histogram(std::string_view labels, const Histogram& histogram) {
    std::uint64_t count = 0;
    for (std::size_t bucket = 0; bucket < histogram.counts.size(); ++bucket) {
      count += histogram.counts.at(bucket);
      const std::string bound =
          bucket < kBounds.size() ? label("le", kBounds.at(bucket)) : label("le", "+Inf");
      add(fmt::format("{},{}", labels, bound), count, "_bucket");
    }
    add(labels, histogram.seconds, "_sum");
    add(labels, count, "_count");
  }

 private:
  std::string& out_;
  std::string_view name_;
};

void Metrics::Histogram::add(std::chrono::duration<double> duration) {
  const auto bucket = std::ranges::lower_bound(kBounds, duration.count()) - kBounds.begin();
  ++counts.at(static_cast<std::size_t>(bucket));
  seconds += duration.count();
}

void Metrics::render_process(std::string& out) const {
  Family(out, "process_cpu_seconds_total", "counter", "User and system CPU time.")
      .add(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  Family(out, "process_resident_memory_bytes", "gauge", "Resident memory.").add(resident_bytes());
  Family(out, "process_start_time_seconds", "gauge", "When the node started, in Unix time.")
      .add(std::chrono::system_clock::to_time_t(started_));
}

void Metrics::add_running(std::string_view mount, int change) {
  const std::lock_guard lock(mutex_);
  traffic_[mount].running += change;
}

void Metrics::count_request(std::string_view mount, int status, bool complete,
                            std::chrono::duration<double> duration) {
  const std::lock_guard lock(mutex_);
  Traffic& traffic = traffic_[mount];
  ++traffic.by_status[status];
  traffic.durations.add(duration);
  if (!complete) ++traffic.cut_off;
}

// Clients name the tools, so the labels' number and characters are bounded.
std::string_view Metrics::label_of_tool(const std::string& name) {
  constexpr std::size_t kMostTools = 200;
  constexpr std::size_t kLongestName = 128;
  const auto is_plain = [](char c) {
    return text::is_alnum(c) || c == '_' || c == '-' || c == '.';
  };
  if (name.empty() || name.size() > kLongestName || !std::ranges::all_of(name, is_plain) ||
      (tools_.size() >= kMostTools && !tools_.contains(name))) {
    return "(other)";
  }
  return *tools_.insert(name).first;
}

void Metrics::count_exchange(const gateway::Report& report) {
  const std::lock_guard lock(mutex_);
  Exchanges& exchanges = exchanges_[report.api];
  ++exchanges.by_provider_status[report.provider_status];
  exchanges.calls_released += report.calls_released;
  exchanges.calls_held += report.calls_held;
  exchanges.reused_bytes += report.reused_bytes;
  exchanges.checking.add(report.checking);
  for (const guard::Hold& hold : report.holds)
    ++holds_[{label_of_tool(hold.tool), hold.rule, hold.is_observed ? "would_hold" : "held"}];
}

void Metrics::count_event(std::string_view action, std::string_view outcome) {
  const std::lock_guard lock(mutex_);
  ++events_[{std::string(action), std::string(outcome)}];
}

void Metrics::count_job_failure(std::string_view job) {
  const std::lock_guard lock(mutex_);
  ++job_failures_[job];
}

void Metrics::count_reload(bool applied) {
  const std::lock_guard lock(mutex_);
  ++(applied ? reloads_applied_ : reloads_refused_);
}

void Metrics::render_traffic(std::string& out) const {
  Family requests(out, "seamline_requests_total", "counter", "Requests that have ended.");
  for (const auto& [mount, traffic] : traffic_) {
    for (const auto& [status, count] : traffic.by_status) {
      requests.add(label("route", mount) + ',' + label("status", status), count);
    }
  }
  Family cut_off(out, "seamline_requests_cut_off_total", "counter",
                 "Requests whose answer didn't reach the client whole.");
  for (const auto& [mount, traffic] : traffic_) cut_off.add(label("route", mount), traffic.cut_off);
  Family running(out, "seamline_requests_running", "gauge", "Requests under way.");
  for (const auto& [mount, traffic] : traffic_) running.add(label("route", mount), traffic.running);

  Family durations(out, "seamline_request_duration_seconds", "histogram",
                   "From a request's last byte to its answer's, the provider's time included.");
  for (const auto& [mount, traffic] : traffic_) {
    durations.add_histogram(label("route", mount), traffic.durations);
  }
}

void Metrics::render_exchanges(std::string& out) const {
  Family all(out, "seamline_exchanges_total", "counter",
             "Requests with a conversation, by the provider's status, or 0 if it gave none.");
  for (const auto& [api, exchanges] : exchanges_) {
    for (const auto& [status, count] : exchanges.by_provider_status) {
      all.add(label("api", api) + ',' + label("provider_status", status), count);
    }
  }
  Family calls(out, "seamline_calls_total", "counter", "Tool calls that the gate has judged.");
  for (const auto& [api, exchanges] : exchanges_) {
    calls.add(label("api", api) + ',' + label("verdict", "released"), exchanges.calls_released);
    calls.add(label("api", api) + ',' + label("verdict", "held"), exchanges.calls_held);
  }
  Family reused(out, "seamline_reused_bytes_total", "counter",
                "Bytes that repeated a conversation's last request, and were not parsed again.");
  for (const auto& [api, exchanges] : exchanges_)
    reused.add(label("api", api), exchanges.reused_bytes);
  Family holds(out, "seamline_holds_total", "counter",
               "Calls that were held, or would have been in observe mode.");
  for (const auto& [key, count] : holds_) {
    const auto& [tool, rule, outcome] = key;
    holds.add(label("tool", tool) + ',' + label("rule", rule) + ',' + label("outcome", outcome),
              count);
  }
  Family checking(out, "seamline_check_duration_seconds", "histogram",
                  "The time that checking and recording added to an exchange.");
  for (const auto& [api, exchanges] : exchanges_) {
    checking.add_histogram(label("api", api), exchanges.checking);
  }
}

void Metrics::render_backlogs(std::string& out, std::span<const upkeep::Backlog> backlogs) {
  const auto labels_of = [](const upkeep::Backlog& backlog) {
    return label("kind", name_of(backlog.kind)) + ',' +
           label("approver", name_of(backlog.approver));
  };
  Family waiting(out, "seamline_approvals_waiting", "gauge", "Approvals that wait, on all nodes.");
  for (const upkeep::Backlog& backlog : backlogs) waiting.add(labels_of(backlog), backlog.waiting);
  Family oldest(out, "seamline_approvals_oldest_age_seconds", "gauge",
                "How long the oldest of them has waited, or 0.");
  for (const upkeep::Backlog& backlog : backlogs)
    oldest.add(labels_of(backlog), std::chrono::duration<double>(backlog.longest_wait).count());
}

std::string Metrics::render(std::span<const upkeep::Backlog> backlogs) const {
  std::string out;
  render_process(out);
  render_backlogs(out, backlogs);
  const std::lock_guard lock(mutex_);
  render_traffic(out);
  render_exchanges(out);
  Family events(out, "seamline_events_total", "counter", "Entries added to the audit log.");
  for (const auto& [event, count] : events_) {
    events.add(label("action", event.first) + ',' + label("outcome", event.second), count);
  }
  Family failures(out, "seamline_job_failures_total", "counter", "Background runs that failed.");
  for (const auto& [job, count] : job_failures_) failures.add(label("name", job), count);
  Family reloads(out, "seamline_reloads_total", "counter", "Reloads of the configuration.");
  reloads.add(label("outcome", "applied"), reloads_applied_);
  reloads.add(label("outcome", "refused"), reloads_refused_);
  return out;
}

}  // namespace seamline::server
