#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace seamline::memory {

// What is remembered: a text, or any other JSON value in its writer's spelling.
struct Value {
  std::string bytes;
  bool is_json = false;

  static Value of(json::Value value);

  std::string json() const;
  // One spelling for values that are the same. Space around a text doesn't count.
  std::string canonical() const;
  // What a reader would read: for JSON, a line "name: text" for each value in it, decoded.
  std::string words() const;
};

// The spelling in which keys and namespaces compare: NFKC_Casefold, trimmed.
std::string fold_name(std::string_view name);

}  // namespace seamline::memory
