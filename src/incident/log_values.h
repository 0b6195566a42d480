#pragma once

#include <cstring>
#include <string_view>

#include "base/json.h"

// Look-ups that run dozens of times for each message. Inlined, they compare constants without a
// call.
namespace seamline::incident {

template <typename... Words>
[[gnu::always_inline]] inline bool is_one_of(std::string_view word, const Words&... words) {
  return (
      (word.size() == sizeof words - 1 && std::memcmp(word.data(), words, sizeof words - 1) == 0) ||
      ...);
}

// The member with the first of these names that isn't null.
template <typename Name, typename... Others>
[[gnu::always_inline]] inline json::Value first_of(json::Value object, const Name& name,
                                                   const Others&... others) {
  json::Value found;
  for (const json::Value member : object) {
    if (is_one_of(member.key(), name) && member.has_value()) found = member;
  }
  if constexpr (sizeof...(others) > 0) {
    if (!found.exists()) return first_of(object, others...);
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

}  // namespace seamline::incident
