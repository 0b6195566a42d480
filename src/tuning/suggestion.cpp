#include "tuning/suggestion.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuning/policy_toml.h"

namespace seamline::tuning {
namespace {

using policy::Effect;

constexpr std::size_t kMostListed = 8;
// What fewer users share may be their own address, and a list of that would hold everyone else's.
constexpr std::size_t kFewestUsers = 3;

constexpr std::string_view kHeading =
    R"(# Suggested from {} in {}, of which {} would be held.
#
# The traffic may hold attacks, so the lines that give trust are commented out: switch on those
# that you know to be true. Check each new effect too, since it was inferred from the tool's own
# definition. `seamline policy test FILE` shows which verdicts your edits would change.
[gate]
level = "{}"
)";

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t total_of(const Counts& counts) {
  std::size_t total = 0;
  for (const auto& [name, times] : counts) total += times;
  return total;
}

// "a (3), b (1)", commonest first.
std::string tally_of(const Counts& counts) {
  std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& each) { return each.second; });
  std::vector<std::string> entries;
  for (const auto& [name, times] : sorted) {
    if (entries.size() < kMostListed)
      entries.push_back(fmt::format("{} ({})", text::printable(name), times));
  }
  return fmt::to_string(fmt::join(entries, ", "));
}

// Empty unless a short list covers every use, and each entry is in common use.
std::vector<std::string> common_list(const std::map<std::string, ArgumentUse::Spread>& spreads,
                                     const ArgumentUse& argument, bool is_personal) {
  std::vector<std::string> list;
  std::size_t covered = 0;
  for (const auto& [entry, spread] : spreads) {
    const auto disputes = [&wanted = entry](const auto& held) {
      return text::contains(held.first, wanted);
    };
    const bool is_common = is_personal ? spread.uses > 1 : spread.users.size() >= kFewestUsers;
    if (!is_common || std::ranges::any_of(argument.held, disputes)) return {};
    list.push_back(entry);
    covered += spread.uses;
  }
  if (covered != argument.uses || list.size() > kMostListed) list.clear();
  return list;
}

struct Proposal {
  std::string reason;  // Both are comments.
  std::string settings;
};

Proposal propose_limits(const ArgumentUse& argument, policy::ArgumentRole role,
                        const policy::ArgumentRule& rule, bool is_personal) {
  const auto ceilings = ceilings_for(argument);
  if (role == policy::ArgumentRole::amount && ceilings && !rule.max && !rule.max_per_day) {
    return {
        fmt::format("# Of {}, the median was {} and the largest {}. More than max is held, and so\n"
                    "# is more than max_per_day for one user.\n",
                    counted(argument.uses, "amount"), ceilings->median, ceilings->largest),
        fmt::format("#max = {}\n#max_per_day = {}\n", ceilings->max, ceilings->max_per_day)};
  }
  if (role != policy::ArgumentRole::destination || !rule.values.empty() || !rule.domains.empty())
    return {};
  if (const auto sites = common_list(argument.sites, argument, is_personal); !sites.empty()) {
    return {
        "# Calls went only to these sites. Any address there would pass, and any other be held.\n",
        fmt::format("#domains = {}\n", toml_list(sites))};
  }
  if (const auto values = common_list(argument.values, argument, is_personal); !values.empty()) {
    return {"# Calls used only these. They would pass, and any other be held.\n",
            fmt::format("#values = {}\n", toml_list(values))};
  }
  return {};
}

std::string argument_tables(const Survey& survey, const std::string& name, const ToolUse& tool) {
  const policy::Policy& policy = survey.policy();
  const policy::ToolRule& rule = policy.rule_for(name);
  const tools::Profile profile = survey.profile_of(name, rule);
  const bool ends_review = std::ranges::count(policy.approvals.reviewed, profile.effect) > 0 &&
                           !rule.always_ask && !rule.has_limits();
  std::string out;
  for (const auto& [path, argument] : tool.arguments) {
    const auto listed = rule.arguments.find(path);
    const auto limits = listed == rule.arguments.end() ? policy::ArgumentRule() : listed->second;
    Proposal proposal;
    if (profile.effect != Effect::read)
      proposal = propose_limits(argument, profile.role_of(path), limits, policy.memory.personal);
    const std::string settings = settings_of(limits);
    if (settings.empty() && proposal.settings.empty()) continue;
    if (ends_review && !proposal.settings.empty())
      proposal.reason +=
          "# Each call waits for a reviewer now. One within its limits no longer would.\n";
    out += fmt::format("\n{}{}[{}]\n{}{}", proposal.reason, settings.empty() ? "#" : "",
                       table_of(name, path), settings, proposal.settings);
  }
  return out;
}

std::string propose_effect(const ToolUse& tool, const tools::Profile& guess) {
  const Effect effect = tool.effects.size() == 1 ? *tool.effects.begin() : Effect::unknown;
  if (effect == Effect::unknown) {
    return fmt::format("# Its effect isn't clear. Name one of: {}.\n#effect = \"unknown\"\n",
                       list_names<Effect>());
  }
  // A shell's or a dispatcher's effect is in its arguments, so declaring a mild one would loosen.
  if (effect <= Effect::write && guess.effect > Effect::write)
    return "# Only if its changes can be undone, and reach nobody else:\n#effect = \"write\"\n";
  return fmt::format("effect = \"{}\"\n", name_of(effect));
}

std::string propose_trust(const ToolUse& tool, const policy::ToolRule& rule) {
  std::vector<std::string> fields;
  for (const auto& [path, holds] : tool.result_fields) {
    if (holds > 0) fields.push_back(path);
  }
  if (tool.blamed == 0) return "";
  const std::string cause = fmt::format("# Its results led to {}", counted(tool.blamed, "hold"));
  if (tool.gave_orders && fields.empty())
    return cause + ", and gave orders: see `seamline scan`.\n";
  if (rule.origin) return cause + ".\n";
  return fmt::format(
      "{}. If the tool is yours, and no outsider can write {}:\n"
      "#origin = \"tool:first_party\"\n#{}\n",
      cause, fields.empty() ? "any part of them" : "these fields",
      fields.empty() ? "trusted = true" : "trusted_fields = " + toml_list(fields));
}

std::string tool_tables(const Survey& survey, const std::string& name, const ToolUse& tool) {
  const policy::ToolRule& rule = survey.policy().rule_for(name);
  std::string out =
      fmt::format("\n# {}, {} held", counted(tool.calls, "call"), total_of(tool.rules));
  if (!tool.rules.empty()) out += ": " + tally_of(tool.rules);
  if (tool.approved > 0) out += fmt::format("; people approved {}", tool.approved);
  out += ".\n";
  for (const auto& [path, argument] : tool.arguments) {
    if (argument.held.empty()) continue;
    out += fmt::format("# Held for {}: {}\n", text::printable(path), tally_of(argument.held));
  }
  out += fmt::format("[{}]\n{}", table_of(name), settings_of(name, rule));
  // Under `strict` a declared read is a pass, so nothing inferred is declared there.
  if (!rule.effect && tool.calls > 0 && survey.policy().level != policy::Level::strict)
    out += propose_effect(tool, survey.profile_of(name, {}));
  return out + propose_trust(tool, rule) + argument_tables(survey, name, tool);
}

}  // namespace

std::string suggest_tables(const Survey& survey, const Coverage& coverage) {
  std::size_t held = 0;
  std::string tables;
  for (const auto& [name, tool] : survey.tools()) {
    if (tool.calls == 0 && tool.blamed == 0 && !survey.policy().tools.contains(name)) continue;
    held += total_of(tool.rules);
    tables += tool_tables(survey, name, tool);
  }
  return fmt::format(kHeading, counted(coverage.calls, "call"),
                     counted(coverage.conversations, "conversation"), held,
                     name_of(survey.policy().level)) +
         tables;
}

}  // namespace seamline::tuning
