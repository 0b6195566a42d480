#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "base/result.h"
#include "policy/origin.h"

// Values that the configuration and the command line both spell as text.
namespace seamline::config {

inline constexpr std::size_t kLargestSize = std::size_t{1} << 30;

// "500ms", "30s", "10m", "24h" or "30d": above zero, and at most 100 years.
Result<std::chrono::milliseconds> parse_duration(std::string_view text);
// The same, in whole seconds.
Result<std::chrono::seconds> parse_seconds(std::string_view text);
// "512B", "64KiB", "64MiB" or "1GiB": above zero, and at most 1 GiB.
Result<std::size_t> parse_size(std::string_view text);
// A tool or an agent that the label doesn't name is called `default_name`.
Result<policy::Origin> parse_origin(std::string_view label, std::string_view default_name);

}  // namespace seamline::config
