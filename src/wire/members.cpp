#include "wire/members.h"

#include <fmt/core.h>

#include "base/text.h"
#include "wire/splice.h"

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

bool flag_of(json::Value member) {
  if (member.has_value() && member.kind() != json::Kind::boolean) {
    throw Malformed(fmt::format("\"{}\" must be true or false", member.key()));
  }
  return member.is_true();
}

void read_each(json::Value list, const std::function<void(json::Value)>& read) {
  std::size_t index = 0;
  for (const json::Value element : list_of(list)) {
    try {
      read(element);
    } catch (const Malformed& malformed) {
      throw Malformed(fmt::format("{}[{}]: {}", list.key(), index, malformed.what()));
    }
    ++index;
  }
}

json::Document reparse(std::string_view json) {
  // Records wrap what a request or an answer held in a few more levels.
  constexpr std::size_t kDepth = 1024;
  return json::Document::parse(json, {.depth = kDepth}).value();
}

std::string without(json::Value object, std::initializer_list<std::string_view> keys) {
  Splice splice(object.raw());
  splice.retain(object, [&](json::Value member) { return !is_among(member.key(), keys); });
  return splice.str();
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

}  // namespace seamline::wire
