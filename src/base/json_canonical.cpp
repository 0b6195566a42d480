#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace seamline::json {
namespace {

// Digits and an exponent: 400, 400.00 and 4e2 agree, and no digit is lost to a double.
std::string canonical_number(std::string_view raw) {
  const std::size_t exponent_at = std::min(raw.find_first_of("eE"), raw.size());
  std::string_view written_exponent = exponent_at < raw.size() ? raw.substr(exponent_at + 1) : "0";
  if (written_exponent.starts_with('+')) written_exponent.remove_prefix(1);
  const auto parsed_exponent = text::parse_integer(written_exponent);
  if (!parsed_exponent || written_exponent.size() > 9) return std::string(raw);

  std::int64_t exponent = *parsed_exponent;
  std::string digits;
  bool in_fraction = false;
  for (const char c : raw.substr(0, exponent_at)) {
    if (c == '.') in_fraction = true;
    if (!text::is_digit(c)) continue;
    if (in_fraction) --exponent;
    if (c != '0' || !digits.empty()) digits += c;
  }
  if (digits.empty()) return "0";
  for (; digits.back() == '0'; ++exponent) digits.pop_back();
  return fmt::format("{}{}e{}", raw.starts_with('-') ? "-" : "", digits, exponent);
}

}  // namespace

std::string canonical(Value value) {
  if (value.is_string()) return quote(value.text());
  if (value.kind() == Kind::number) return canonical_number(value.raw());
  if (value.is_array()) {
    Array array;
    for (const Value element : value) array.add(Raw{canonical(element)});
    return array.str();
  }
  if (!value.is_object()) return std::string(value.raw());
  std::vector<Value> members;
  for (const Value member : value) members.push_back(member);
  std::ranges::sort(members, {}, &Value::key);
  Object object;
  for (const Value member : members) object.set(member.key(), Raw{canonical(member)});
  return object.str();
}

}  // namespace seamline::json
