#pragma once

#include <string_view>

#include "base/json.h"

// Look-ups in logs, where each product has its own names for the same thing.
namespace seamline::scan {

bool is_one_of(std::string_view word, const auto&... words) {
  return ((word == words) || ...);
}

// The member with the first of these names that isn't null. Of a repeated name it is the last, as
// in Python and JavaScript.
json::Value first_of(json::Value object, const auto&... names) {
  json::Value found;
  for (const std::string_view name : {std::string_view(names)...}) {
    for (const json::Value member : object) {
      if (member.key() == name && member.has_value()) found = member;
    }
    if (found.exists()) break;
  }
  return found;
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
