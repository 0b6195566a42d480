#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "tools/profile.h"
#include "tools/reach.h"

namespace seamline::tools {

// One string, number or boolean of a call's arguments.
struct Value {
  std::string argument;  // Its path, such as "payment.account". Lists add nothing to a path.
  std::string text;
  ArgumentRole role = ArgumentRole::setting;  // Never one that holds acts.
  json::Kind kind = json::Kind::string;
};

// One thing that a call would do. Most calls do one.
struct Act {
  std::string tool;  // As policy names it. For a dispatcher, the tool that it names.
  std::shared_ptr<const Profile> profile;
  Effect effect = Effect::unknown;
  std::optional<std::string> dispatched;  // The arguments that a dispatcher passes on to `tool`.
  std::vector<Value> values;
  std::vector<Reach> reaches;
  std::string reaching_argument;          // The one that holds the command or the path.
  std::vector<std::string> viewed_pages;  // If its command does nothing but fetch and print these.
};

using FindProfile = std::function<std::shared_ptr<const Profile>(std::string_view tool)>;

// Never empty. `arguments` is missing for a call whose input is plain text. Updates `state` as the
// call would.
std::vector<Act> acts_of(const history::Call& call, json::Value arguments,
                         const FindProfile& find_profile, const Project& project,
                         ShellState& state);

// The effect by which a whole call is known: that of its first act which isn't a read.
Effect effect_of(std::span<const Act> acts);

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

}  // namespace seamline::tools
