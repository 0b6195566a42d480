#pragma once

#include <string_view>
#include <vector>

#include "policy/policy.h"

// What makes a tool's rule invalid, wherever it was written.
namespace seamline::policy {

struct Conflict {
  std::string_view key;  // The setting that is at fault.
  std::string_view problem;
};
std::vector<Conflict> conflicts_in(const ToolRule& rule);

bool is_bare_domain(std::string_view text);

}  // namespace seamline::policy
