#pragma once

#include <span>
#include <vector>

#include "action/targets.h"
#include "action/verdict.h"

// The rules that hold in every conversation, clean or not.
namespace seamline::action {

// `arguments` is missing for a call whose input is plain text.
std::vector<Finding> check_owner_rules(const policy::Policy& policy, const history::Call& call,
                                       json::Value arguments, policy::Effect effect);
bool is_allowed_by_rule(const Target& target, const policy::ToolRule& rule);

// Each string that the call acts on, whole. What a message or a search merely says is left out.
std::vector<Target> values_of(const history::Call& call, json::Value arguments,
                              policy::Effect effect);

}  // namespace seamline::action
