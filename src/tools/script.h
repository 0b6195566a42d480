#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seamline::tools {

struct ScriptCall {
  std::string tool;
  std::string argument;  // JSON.

  bool operator==(const ScriptCall&) const = default;
};

// Every call that JavaScript could make whose only way out is `tools.NAME(ARGUMENT)`. An argument
// may be built from literals, constants, and the items of a constant list. Nothing if one depends
// on anything else, or if the script could reach `tools` in another way.
std::optional<std::vector<ScriptCall>> calls_in_script(std::string_view script);

}  // namespace seamline::tools
