#include "base/time_text.h"

#include <algorithm>

#include "base/text.h"

namespace seamline {
namespace {

// Whether the text starts like `form`, in which 0 stands for any digit.
bool starts_like(std::string_view text, std::string_view form) {
  return std::ranges::equal(text.substr(0, form.size()), form, [](char given, char wanted) {
    return wanted == '0' ? text::is_digit(given) : given == wanted;
  });
}

int number(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

// Takes "09:30" off the front.
std::optional<std::chrono::minutes> take_hour_and_minute(std::string_view& text) {
  if (!starts_like(text, "00:00")) return std::nullopt;
  const int hour = number(text.substr(0, 2));
  const int minute = number(text.substr(3, 2));
  text.remove_prefix(5);
  if (hour > 23 || minute > 59) return std::nullopt;
  return std::chrono::minutes(hour * 60 + minute);
}

// Takes ":15" or ":15.250" off the front.
std::optional<std::chrono::milliseconds> take_seconds(std::string_view& text) {
  if (!starts_like(text, ":00") || number(text.substr(1, 2)) > 60) return std::nullopt;
  std::string digits(text.substr(1, 2));
  text.remove_prefix(3);
  if (starts_like(text, ".0")) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
    digits += text.substr(1, end - 1);
    text.remove_prefix(end);
  }
  digits.resize(5, '0');
  return std::chrono::milliseconds(number(digits));
}

std::optional<std::chrono::minutes> read_offset(std::string_view text) {
  if (text.empty() || text == "Z" || text == "z") return std::chrono::minutes(0);
  const char sign = text.front();
  // ISO 8601 also has "+08" and "+0800".
  std::string digits(text.substr(1));
  if (digits.size() == 2) digits += "00";
  if (digits.size() == 4) digits.insert(2, ":");
  text = digits;
  const auto offset = take_hour_and_minute(text);
  if (!offset || !text.empty() || (sign != '+' && sign != '-')) return std::nullopt;
  return sign == '+' ? *offset : -*offset;
}

}  // namespace

std::optional<Time> parse_time(std::string_view text) {
  if (!starts_like(text, "0000-00-00")) return std::nullopt;
  const auto date = std::chrono::year(number(text.substr(0, 4))) / number(text.substr(5, 2)) /
                    number(text.substr(8, 2));
  if (!date.ok()) return std::nullopt;
  const Time midnight = std::chrono::sys_days(date);
  text.remove_prefix(10);
  if (text.empty()) return midnight;
  if (text::to_lower(text.front()) != 't' && text.front() != ' ') return std::nullopt;
  text.remove_prefix(1);
  const auto minutes = take_hour_and_minute(text);
  const auto seconds = take_seconds(text);
  const auto offset = read_offset(text);
  if (!minutes || !seconds || !offset) return std::nullopt;
  return midnight + *minutes + *seconds - *offset;
}

std::string format_day(Time time) {
  const std::string full = format_time(time);
  return full.substr(0, full.find('T'));
}

}  // namespace seamline
