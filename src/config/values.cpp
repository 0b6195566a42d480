#include "config/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "base/spelling.h"
#include "base/text.h"

namespace seamline::config {
namespace {

struct Unit {
  std::string_view name;
  std::int64_t factor;
};

constexpr std::int64_t kDay = 86'400'000;
constexpr auto kTimeUnits =
    std::to_array<Unit>({{"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}, {"d", kDay}});
constexpr auto kSizeUnits =
    std::to_array<Unit>({{"B", 1}, {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}});

constexpr auto kOrigins = std::to_array<std::string_view>(
    {"user", "system", "assistant", "tool:first_party", "tool:third_party", "retrieval:web",
     "retrieval:document", "memory:long_term", "agent", "summary", "unverified"});

std::optional<std::int64_t> parse_amount(std::string_view text, std::span<const Unit> units,
                                         std::int64_t most) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = text::parse_integer(text.substr(0, digits));
  const auto unit = std::ranges::find(units, text::trim(text.substr(digits)), &Unit::name);
  if (!number || *number < 1 || unit == units.end() || *number > most / unit->factor) return {};
  return *number * unit->factor;
}

tl::unexpected<Error> refuse(std::string_view text, std::string_view problem) {
  return fail(ErrorKind::invalid, fmt::format("\"{}\" {}", text::printable(text), problem));
}

}  // namespace

Result<std::chrono::milliseconds> parse_duration(std::string_view text) {
  if (const auto millis = parse_amount(text, kTimeUnits, 36'500 * kDay)) {
    return std::chrono::milliseconds(*millis);
  }
  return refuse(text,
                "is not a duration; write a whole number and ms, s, m, h or d, such as \"30s\", "
                "above zero and up to 100 years");
}

Result<std::chrono::seconds> parse_seconds(std::string_view text) {
  const auto duration = parse_duration(text);
  if (!duration) return fail(duration.error());
  const auto seconds = std::chrono::floor<std::chrono::seconds>(*duration);
  if (seconds != *duration) return refuse(text, "is not a whole number of seconds");
  return seconds;
}

Result<std::size_t> parse_size(std::string_view text) {
  if (const auto bytes = parse_amount(text, kSizeUnits, kLargestSize)) {
    return static_cast<std::size_t>(*bytes);
  }
  return refuse(text,
                "is not a size; write a whole number and B, KiB, MiB or GiB, such as \"64MiB\", "
                "above zero and up to 1GiB");
}

Result<policy::Origin> parse_origin(std::string_view label, std::string_view default_name) {
  auto origin = policy::Origin::parse(label);
  if (!origin) origin = policy::Origin::parse(fmt::format("{}:", label));
  if (!origin) return refuse(label, "is not an origin; " + text::suggest(label, kOrigins));
  return origin->label().ends_with(':') ? policy::Origin(origin->kind(), default_name) : *origin;
}

}  // namespace seamline::config
