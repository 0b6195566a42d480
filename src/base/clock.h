#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace seamline {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;
using Clock = std::function<Time()>;

Time system_time();

// "2026-01-31T09:30:00.000Z"
std::string format_time(Time time);

inline std::int64_t to_millis(Time time) {
  return time.time_since_epoch().count();
}

inline Time from_millis(std::int64_t millis) {
  return Time(std::chrono::milliseconds(millis));
}

}  // namespace seamline
