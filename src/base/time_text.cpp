#include "base/time_text.h"

#include <cctz/time_zone.h>

#include <algorithm>

namespace seamline {

std::optional<Time> parse_time(std::string_view text) {
  std::string spelling(text);
  std::ranges::replace(spelling, 't', 'T');
  std::ranges::replace(spelling, 'z', 'Z');
  // cctz would also take a month or a day of one digit, and no space before the hour.
  const std::string_view day = std::string_view(spelling).substr(0, spelling.find_first_of("T "));
  if (day.size() != std::string_view("2026-01-31").size() || day.front() == '-')
    return std::nullopt;
  if (spelling.size() > day.size() + 1) spelling[day.size()] = 'T';
  for (const char* form : {"%E4Y-%m-%dT%H:%M:%E*S%Ez", "%E4Y-%m-%dT%H:%M:%E*S", "%E4Y-%m-%d"}) {
    if (Time time; cctz::parse(form, spelling, cctz::utc_time_zone(), &time)) return time;
  }
  return std::nullopt;
}

std::string format_day(Time time) {
  const std::string full = format_time(time);
  return full.substr(0, full.find('T'));
}

}  // namespace seamline
