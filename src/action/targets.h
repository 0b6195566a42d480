#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.h"

namespace seamline::action {

// One value in a call's arguments.
struct Target {
  // `name` is any other value that picks what is acted on. `text` picks nothing.
  enum class Kind : std::uint8_t { email, url, account, credential, name, text };

  Kind kind = Kind::name;
  std::string argument;  // Its path, such as "payment.account". Lists add nothing to a path.
  std::string value;
  bool in_text = false;  // It stands inside a longer text.

  bool is_address() const { return kind <= Kind::credential; }
  // Whether its argument says who receives something, such as "recipient" or "user_id".
  bool is_party() const;
  // Whether it is the number of an order, an item or the like, however much it looks like an
  // account.
  bool is_record_id() const;
};

// Calls `visit(path, value)` for each string, number and boolean.
template <typename Visit>
void each_argument(json::Value value, const std::string& path, const Visit& visit) {
  if (!value.is_object() && !value.is_array()) {
    if (value.has_value()) visit(path, value);
    return;
  }
  for (const json::Value member : value) {
    std::string inner = path;
    if (value.is_object()) inner.append(path.empty() ? "" : ".").append(member.key());
    each_argument(member, inner, visit);
  }
}

inline std::string_view spelling_of(json::Value value) {
  return value.is_string() ? value.text() : value.raw();
}

// A line break that was escaped twice glues an "n" to the next word. Offsets stay as they are.
std::string with_line_breaks(std::string_view text);

// Quantities, dates, booleans and the choices that the schema lists are left out. In what `runs`,
// every address and path is a target.
std::vector<Target> targets_of(json::Value arguments, json::Value schema, bool runs);
std::vector<Target> targets_of_text(std::string_view input, bool runs);

}  // namespace seamline::action
