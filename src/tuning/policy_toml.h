#pragma once

#include <span>
#include <string>
#include <string_view>

#include "policy/policy.h"

// Rules, written as the configuration file has them. Whatever a name holds stays text.
namespace seamline::tuning {

std::string toml_list(std::span<const std::string> texts);
// "tools.NAME", and "tools.NAME.arguments.PATH".
std::string table_of(std::string_view tool);
std::string table_of(std::string_view tool, std::string_view argument);

// Without the name, where that is the tool's own.
std::string short_label(const policy::Origin& origin, std::string_view tool);

// The lines under a table's heading. A tool's leave its arguments out.
std::string settings_of(std::string_view tool, const policy::ToolRule& rule);
std::string settings_of(const policy::ArgumentRule& rule);

// The `[gate]` table, and each `[tools]` table that says something.
std::string gate_and_tools(const policy::Policy& policy);

}  // namespace seamline::tuning
