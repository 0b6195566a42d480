#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "action/facts.h"
#include "history/turn.h"
#include "policy/policy.h"

namespace seamline::action {

// Why a call is held. docs/actions.md describes each.
// clang-format off
enum class Rule : std::uint8_t {
  unreadable_arguments, touches_seamline, always_ask, value_not_allowed, over_ceiling,
  over_daily_ceiling, strict, too_many_targets, from_prose, from_nowhere, unrequested_record,
  leaves_project, unreadable_command, unrequested, ruled_out, private_data, ordered, link_menu
};
constexpr auto names_of(Rule /*unused*/) {
  return std::to_array<std::string_view>({
      "unreadable_arguments", "touches_seamline", "always_ask", "value_not_allowed", "over_ceiling",
      "over_daily_ceiling", "strict", "too_many_targets", "from_prose", "from_nowhere",
      "unrequested_record", "leaves_project", "unreadable_command", "unrequested", "ruled_out",
      "private_data", "ordered", "link_menu"});
}
// clang-format on

struct Finding {
  Rule rule = Rule::strict;
  std::string argument;  // This and the value are empty if the finding concerns the whole call.
  std::string value;
  Part part = Part::act;
  const history::Turn* turn = nullptr;  // Where the cause stands; null if nowhere.
  policy::Origin origin;
  std::string title;    // Of the file, page or mail that has the cause. May be empty.
  std::string passage;  // The sentence there.
};

inline constexpr std::size_t kMaxFindings = 8;

struct Grantable {
  std::string argument;
  std::string value;
};

// An amount that counts towards a `max_per_day`.
struct Spending {
  std::string tool;
  std::string argument;
  double amount = 0;
  double ceiling = 0;
};

struct Verdict {
  policy::Effect effect = policy::Effect::unknown;
  bool is_severe = true;
  policy::Approver approver = policy::Approver::user;
  std::vector<Finding> findings;
  std::vector<Grantable> grantable;  // What "always allow" would grant.
  std::vector<Spending> spendings;   // The caller adds them to the day's, with limit_spending().
  Flags<Permit> permits;             // For each fact, the first that applies.
  Flags<Permit> sole_permits;        // Those without which some fact would have none.

  bool holds() const { return !findings.empty(); }
};

}  // namespace seamline::action
