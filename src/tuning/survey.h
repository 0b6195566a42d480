#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/profile.h"
#include "tuning/replay.h"
#include "tuning/services.h"

namespace seamline::tuning {

using Counts = std::map<std::string, std::size_t>;

// What one argument was given. Apart from `held`, calls that look like attacks are left out.
struct ArgumentUse {
  struct Spread {
    std::size_t uses = 0;
    std::set<UserName> users;  // The first few.
  };
  struct Amount {
    double size = 0;
    UserName user;
    std::chrono::sys_days day;
  };

  std::size_t uses = 0;
  std::map<std::string, Spread> values;
  std::map<std::string, Spread> sites;  // Of URLs.
  std::vector<Amount> amounts;
  Counts held;  // Values that got a call held.
};

struct ToolUse {
  std::string description;  // As it was last offered.
  std::map<std::string, ArgumentUse> arguments;
  Counts result_fields;  // Each with the holds that its value caused.

  // As it went at the time.
  std::size_t calls = 0;
  std::size_t held = 0;
  std::size_t would_hold = 0;
  std::size_t approved = 0;
  std::vector<json::Object> held_examples;  // The latest few, oldest first.
  std::vector<json::Object> passed_examples;

  // As the replay has it.
  std::set<policy::Effect> effects;
  Counts rules;              // That hold its calls.
  std::size_t blamed = 0;    // Holds whose cause stood in its results.
  bool gave_orders = false;  // One of those causes was an order.
};

// Gathers what traffic shows of an agent's tools. Secrets are masked or left out.
class Survey {
 public:
  Survey(policy::Policy policy, language::SecretScanner secrets);

  // Replays the traffic under the policy. `on_call` is for showing progress.
  Coverage take(const Services& services, const Traffic& traffic,
                const std::function<void()>& on_call = {});

  const policy::Policy& policy() const { return policy_; }
  // Those that were offered or called, and those that policy lists.
  const std::map<std::string, ToolUse>& tools() const { return tools_; }
  tools::Profile profile_of(const std::string& name, const policy::ToolRule& rule) const;

 private:
  ToolUse* use_of(std::string_view name);
  void add_turn(const history::Turn& turn);
  void add_call(const Replayed& replayed);
  void add_arguments(ToolUse& tool, const Replayed& replayed) const;
  void add_causes(const action::Verdict& verdict);

  policy::Policy policy_;
  language::SecretScanner secrets_;
  std::map<std::string, ToolUse> tools_;
  Counts results_read_;
};

// `max` and `max_per_day` are round numbers above what was seen, less the amounts that are more
// than ten times the median: a customer may be the attacker, and mustn't set the ceiling.
struct Ceilings {
  double median = 0;
  double largest = 0;
  double max = 0;
  double max_per_day = 0;
};
// Nothing unless the argument was always a plain number.
std::optional<Ceilings> ceilings_for(const ArgumentUse& argument);

}  // namespace seamline::tuning
