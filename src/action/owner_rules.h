#pragma once

#include <functional>
#include <optional>
#include <span>

#include "action/targets.h"
#include "action/verdict.h"

// The rules that hold in every conversation, clean or not.
namespace seamline::action {

// Adds the findings, the spendings and the approver that policy gives the call and its acts.
// `arguments` is missing for a call whose input is plain text.
void apply_owner_rules(const policy::Policy& policy, const history::Call& call,
                       json::Value arguments, std::span<const tools::Act> acts, Verdict& verdict);

// Without its sign. Nothing unless it is a plain number.
std::optional<double> size_of(std::string_view value);

bool is_listed_by_rule(const Target& target, const policy::ToolRule& rule);

// What released calls have added to one daily sum.
using SpentToday = std::function<double(const Spending& spending)>;
// Holds the call if it would take a sum over its `max_per_day`.
void limit_spending(Verdict& verdict, const SpentToday& spent_today);

}  // namespace seamline::action
