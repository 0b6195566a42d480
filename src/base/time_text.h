#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"

namespace seamline {

// Reads RFC 3339, such as "2026-01-31T09:30:00+08:00". A time with no offset is in UTC, and a date
// alone is its first moment.
std::optional<Time> parse_time(std::string_view text);

// "2026-01-31", in UTC.
std::string format_day(Time time);

}  // namespace seamline
