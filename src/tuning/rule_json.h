#pragma once

#include "base/json.h"
#include "base/json_writer.h"
#include "policy/policy.h"

// A tool's rule as JSON, with the keys of its table in the configuration file.
namespace seamline::tuning {

// Leaves out what isn't set.
json::Object to_json(std::string_view tool, const policy::ToolRule& rule);

// Replaces the rule of each tool that `tools` names. Refuses what the configuration file would.
Result<> correct_rules(policy::Policy& policy, json::Value tools);

}  // namespace seamline::tuning
