#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "policy/policy.h"

namespace seamline::config {

// The names of the pin's {{variables}}, each once, as views into its templates.
std::vector<std::string_view> variables_of(const policy::Pin& pin);
// Gives a variable an origin. Fails if the pin has no such variable.
Result<> map_variable(policy::Pin& pin, std::string_view name, std::string_view origin);

// The pin as a [[pins]] block.
std::string render_pin(const policy::Pin& pin);
// A configuration's bytes with `pin` in place of the pin of that name, or else added at the end.
// Every other line stays as it is, comments included.
Result<std::string> with_pin(std::string_view bytes, const std::filesystem::path& file,
                             const policy::Pin& pin);

}  // namespace seamline::config
