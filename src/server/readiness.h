#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>

#include "net/task.h"

namespace seamline::server {

// Whether the store works. A frozen database never answers, so one thread asks it, and nobody else
// waits long for that thread. Thread-safe.
class Readiness {
 public:
  // That thread's work: it calls `probe` when asked to, and every second.
  void watch(const std::stop_token& stop, const std::function<bool()>& probe);

  // The result of a probe that begins after the call; false if that takes too long.
  net::Task<bool> check();
  // Whether a probe has been waiting for too long.
  bool is_stuck() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<bool> result_of(std::uint64_t question) const;

  mutable std::mutex mutex_;
  std::condition_variable_any was_asked_;
  std::uint64_t asked_ = 0;
  std::uint64_t answered_ = 0;
  bool is_ready_ = false;
  Clock::time_point stuck_at_ = Clock::time_point::max();
};

}  // namespace seamline::server
