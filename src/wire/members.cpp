#include "wire/members.h"

#include <fmt/core.h>

#include "base/text.h"

namespace seamline::wire {
namespace {

void refuse_other_spelling(std::string_view key, std::span<const std::string_view> keys) {
  if (std::ranges::all_of(key, [](char c) { return text::is_ascii(c) && !text::is_upper(c); })) {
    return;
  }
  if (const auto meant = std::ranges::find(keys, text::fold(key)); meant != keys.end()) {
    throw Malformed(fmt::format("the key {} must be spelled \"{}\"", quoted(key), *meant));
  }
}

}  // namespace

void pick_into(json::Value object, std::string_view what, std::span<const std::string_view> keys,
               std::span<json::Value> values) {
  if (!object.is_object()) throw Malformed(fmt::format("{} must be an object", what));
  for (const json::Value member : object) {
    if (const auto found = std::ranges::find(keys, member.key()); found != keys.end()) {
      values[static_cast<std::size_t>(found - keys.begin())] = member;
    } else {
      refuse_other_spelling(member.key(), keys);
    }
  }
}

std::string_view text_of(json::Value member) {
  if (member.has_value() && !member.is_string()) {
    throw Malformed(fmt::format("\"{}\" must be a string", member.key()));
  }
  return member.text();
}

json::Value list_of(json::Value member) {
  if (member.has_value() && !member.is_array()) {
    throw Malformed(fmt::format("\"{}\" must be a list", member.key()));
  }
  return member;
}

bool is_empty(json::Value value) {
  if (value.is_string()) return value.text().empty();
  if (!value.is_array() && !value.is_object()) return !value.has_value();
  for (const json::Value child : value) {
    if (!is_empty(child)) return false;
  }
  return true;
}

std::string quoted(std::string_view text) {
  return fmt::format("\"{}\"", text::printable(text::shorten(text, 40)));
}

tl::unexpected<Error> unreadable_answer(std::string_view why) {
  return fail(ErrorKind::upstream_failed,
              fmt::format("the provider's answer can't be checked: {}", why), "unreadable_answer");
}

tl::unexpected<Error> unfinished_answer() {
  return fail(ErrorKind::upstream_failed,
              "the provider's answer broke off before its end, so no tool call was released",
              "unfinished_answer");
}

}  // namespace seamline::wire
