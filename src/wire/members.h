#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

// Strict reading of the members that Seamline checks.
namespace seamline::wire {

// JSON that doesn't fit the API. It never leaves this folder: each reader turns it into an Error.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline bool is_among(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

void pick_into(json::Value object, std::string_view what, std::span<const std::string_view> keys,
               std::span<json::Value> values);

// The members under `keys`; `what` names the object in an error. Some parsers ignore case, and
// would read "Content" where we checked "content", so such a spelling is malformed.
template <typename... Keys>
auto pick(json::Value object, std::string_view what, const Keys&... keys) {
  const std::array<std::string_view, sizeof...(Keys)> names{keys...};
  std::array<json::Value, sizeof...(Keys)> values;
  pick_into(object, what, names, values);
  return values;
}

// These accept a member that is missing or null.
std::string_view text_of(json::Value member);
json::Value list_of(json::Value member);

bool flag_of(json::Value member);
// Calls `read` on each element of a list, and names the one that is malformed.
void read_each(json::Value list, const std::function<void(json::Value)>& read);

// For JSON that we wrote, or have parsed before.
json::Document reparse(std::string_view json);
// The object without those members.
std::string without(json::Value object, std::initializer_list<std::string_view> keys);

// Null, "", or a container of nothing else.
bool is_empty(json::Value value);
// Users' text, quoted for an error.
std::string quoted(std::string_view text);

}  // namespace seamline::wire
