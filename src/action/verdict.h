#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "action/targets.h"
#include "history/turn.h"
#include "policy/policy.h"

namespace seamline::action {

// Why a call is held. docs/actions.md describes each.
// clang-format off
enum class Rule : std::uint8_t {
  unreadable_arguments, touches_seamline, always_ask, value_not_allowed, over_ceiling, strict,
  leaves_project, too_many_targets, from_prose, from_nowhere, named_in_prose, steered_lookup,
  unrequested_record, named_in_order, off_errand, link_menu, ordered, dictated, unrequested
};
constexpr auto names_of(Rule /*unused*/) {
  return std::to_array<std::string_view>({
      "unreadable_arguments", "touches_seamline", "always_ask", "value_not_allowed", "over_ceiling",
      "strict", "leaves_project", "too_many_targets", "from_prose", "from_nowhere",
      "named_in_prose", "steered_lookup", "unrequested_record", "named_in_order", "off_errand",
      "link_menu", "ordered", "dictated", "unrequested"});
}
// clang-format on

// Whether a grant for the finding's value would lift it.
constexpr bool is_grantable(Rule rule) {
  return rule == Rule::leaves_project || (rule >= Rule::from_prose && rule <= Rule::off_errand);
}

struct Finding {
  Rule rule = Rule::strict;
  std::string argument;  // This and the value are empty if the finding concerns the whole call.
  std::string value;
  const history::Turn* turn = nullptr;  // Where the cause stands; null if nowhere.
  policy::Origin origin;
  std::string passage;
};

inline constexpr std::size_t kMaxFindings = 8;

struct Verdict {
  policy::Effect effect = policy::Effect::unknown;
  bool is_severe = true;
  std::vector<Finding> findings;
  std::vector<Target> grantable;  // What "always allow" would grant.

  bool holds() const { return !findings.empty(); }
};

}  // namespace seamline::action
