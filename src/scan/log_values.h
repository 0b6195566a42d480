#pragma once

#include <string_view>

#include "base/json.h"

// Look-ups in logs, where each product has its own names for the same thing.
namespace seamline::scan {

bool is_one_of(std::string_view word, const auto&... words) {
  return ((word == words) || ...);
}

// The member with the first of these names that isn't null.
json::Value first_of(json::Value object, const auto&... names) {
  for (const std::string_view name : {std::string_view(names)...}) {
    if (const json::Value member = object[name]; member.has_value()) return member;
  }
  return {};
}

// A string, or a number as it is written.
inline std::string_view spelling_of(json::Value value) {
  return value.kind() == json::Kind::number ? value.raw() : value.text();
}

// Whether it is a string, a list or an object with something in it.
inline bool is_filled(json::Value value) {
  return !value.text().empty() || value.size() > 0;
}

}  // namespace seamline::scan
