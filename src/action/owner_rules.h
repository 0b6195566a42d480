#pragma once

#include <span>
#include <vector>

#include "action/targets.h"
#include "action/verdict.h"

// The rules that hold in every conversation, clean or not.
namespace seamline::action {

// `arguments` is missing for a call whose input is plain text.
std::vector<Finding> check_arguments(json::Value arguments, const policy::ToolRule& rule);
bool is_allowed_by_rule(const Target& target, const policy::ToolRule& rule);

// The first value that names Seamline's own commands, data or API.
const Target* find_own_reference(std::span<const Target> values,
                                 std::span<const std::string> own_places);

}  // namespace seamline::action
