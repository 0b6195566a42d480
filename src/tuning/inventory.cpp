#include "tuning/inventory.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "guard/definitions.h"
#include "tuning/rule_json.h"
#include "tuning/survey.h"

namespace seamline::tuning {
namespace {

using Basis = tools::Profile::Basis;

std::string_view basis_name(Basis basis) {
  if (basis == Basis::policy) return "policy";
  return basis == Basis::catalogue ? "catalogue" : "guess";
}

// What names the argument's role, or that of a list or object around it.
bool names_role(const tools::Profile& profile, std::string_view path) {
  return std::ranges::any_of(profile.roles, [&](const auto& role) {
    return path == role.first || path.starts_with(role.first + '.');
  });
}

std::optional<json::Object> ceilings_json(const ArgumentUse& argument) {
  const auto ceilings = ceilings_for(argument);
  if (!ceilings) return std::nullopt;
  return json::Object()
      .set("median", json::Raw{fmt::to_string(ceilings->median)})
      .set("largest", json::Raw{fmt::to_string(ceilings->largest)})
      .set("max", json::Raw{fmt::to_string(ceilings->max)})
      .set("max_per_day", json::Raw{fmt::to_string(ceilings->max_per_day)});
}

json::Array arguments_json(const ToolUse& tool, const policy::ToolRule& rule,
                           const tools::Profile& profile, const tools::Profile& unlisted) {
  tools::Profile declared;
  for (const auto& [path, limits] : rule.arguments) {
    if (limits.role) declared.roles.emplace(path, *limits.role);
  }
  json::Array arguments;
  for (const auto& [path, argument] : tool.arguments) {
    const Basis fallback = names_role(unlisted, path) ? Basis::catalogue : Basis::inference;
    arguments.add(
        json::Object()
            .set("name", path)
            .set("role", profile.role_of(path))
            .set("basis", basis_name(names_role(declared, path) ? Basis::policy : fallback))
            .set("default_role", unlisted.role_of(path))
            .set("default_basis", basis_name(fallback))
            .set("amounts", ceilings_json(argument)));
  }
  return arguments;
}

std::optional<json::Object> last_change_json(const std::vector<guard::Definition>& definitions) {
  if (definitions.size() < 2) return std::nullopt;
  return json::Object()
      .set("at", definitions[0].first_seen)
      .set("before", definitions[1].text)
      .set("after", definitions[0].text);
}

json::Object tool_json(const Services& services, store::Reader& reader, const Survey& survey,
                       const std::string& name) {
  const ToolUse& tool = survey.tools().at(name);
  const policy::ToolRule& rule = survey.policy().rule_for(name);
  tools::Profile profile = survey.profile_of(name, rule);
  tools::Profile unlisted = survey.profile_of(name, {});
  // The gate refines a guess by a call's arguments: "fetch_orders" only reads.
  if (profile.basis == Basis::inference && tool.effects.size() == 1)
    profile.effect = unlisted.effect = *tool.effects.begin();

  json::Array fields;
  for (const auto& [path, holds] : tool.result_fields)
    fields.add(json::Object().set("name", path).set("holds", holds));
  json::Array examples;
  for (const auto* some : {&tool.held_examples, &tool.passed_examples}) {
    for (const json::Object& example : *some | std::views::reverse) examples.add(example);
  }
  const auto definitions = guard::definitions_of(services.store, reader, name);
  return json::Object()
      .set("name", name)
      .set("description", services.secrets.mask(tool.description))
      .set("effect", profile.effect)
      .set("basis", basis_name(profile.basis))
      .set("default_effect", unlisted.effect)
      .set("default_basis", basis_name(unlisted.basis))
      .set("arguments", arguments_json(tool, rule, profile, unlisted))
      .set("result_fields", fields)
      .set("rule", to_json(name, rule))
      .set("calls", tool.calls)
      .set("held", tool.held)
      .set("would_hold", tool.would_hold)
      .set("approved", tool.approved)
      .set("caused_holds", tool.blamed)
      .set("gave_orders", tool.gave_orders)
      .set("examples", examples)
      .set("first_seen",
           definitions.empty() ? std::nullopt : std::optional(definitions.back().first_seen))
      .set("last_change", last_change_json(definitions));
}

}  // namespace

json::Object list_tools(const Services& services, const Traffic& traffic) {
  const policy::Policy& policy = services.policy;
  Survey survey(policy, services.secrets);
  const Coverage coverage = survey.take(services, traffic);
  json::Array tools;
  services.store.database().read([&](store::Reader& reader) {
    for (const auto& [name, tool] : survey.tools())
      tools.add(tool_json(services, reader, survey, name));
  });
  json::Array reviewed;
  for (const policy::Effect effect : policy.approvals.reviewed) reviewed.add(effect);
  return json::Object()
      .set("level", policy.level)
      .set("approver", policy.approvals.approver)
      .set("reviewed", reviewed)
      .set("conversations", coverage.conversations)
      .set("calls", coverage.calls)
      .set("partial", coverage.is_partial)
      .set("tools", tools);
}

}  // namespace seamline::tuning
