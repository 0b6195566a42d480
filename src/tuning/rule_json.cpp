#include "tuning/rule_json.h"

#include <fmt/format.h>

#include <algorithm>

#include "action/owner_rules.h"
#include "base/text.h"
#include "policy/conflicts.h"
#include "tuning/policy_toml.h"

namespace seamline::tuning {
namespace {

// Each of these says what was wanted, or nothing if the value was read.
using Wanted = std::optional<std::string>;

Wanted read_setting(json::Value value, bool& target) {
  target = value.is_true();
  return value.kind() == json::Kind::boolean ? Wanted() : "true or false";
}

Wanted read_setting(json::Value value, std::optional<double>& target) {
  target = action::size_of(value.raw());
  return target && !value.raw().starts_with('-') ? Wanted() : "a number that isn't negative";
}

Wanted read_setting(json::Value value, std::vector<std::string>& target) {
  for (const json::Value element : value) target.emplace_back(element.text());
  const auto is_blank = [](const std::string& text) { return text::trim(text).empty(); };
  return value.is_array() && std::ranges::none_of(target, is_blank) ? Wanted() : "a list of texts";
}

Wanted read_setting(json::Value value, std::optional<policy::Origin>& target) {
  auto origin = policy::Origin::parse(value.text());
  if (!origin) origin = policy::Origin::parse(fmt::format("{}:", value.text()));
  if (!origin || default_trust(*origin) != policy::Trust::untrusted)
    return R"(the origin of a tool's results, such as "tool:first_party")";
  target = *origin;
  return {};
}

template <NamedEnum Enum>
Wanted read_setting(json::Value value, std::optional<Enum>& target) {
  target = parse_enum<Enum>(value.text());
  return target ? Wanted() : "one of " + list_names<Enum>();
}

Wanted read_member(json::Value member, policy::ArgumentRule& rule) {
  const std::string_view key = member.key();
  if (key == "role") return read_setting(member, rule.role);
  if (key == "values") return read_setting(member, rule.values);
  if (key == "max") return read_setting(member, rule.max);
  if (key == "max_per_day") return read_setting(member, rule.max_per_day);
  if (key != "domains") return "left out, since there is no such setting";
  const bool is_read = !read_setting(member, rule.domains);
  return is_read && std::ranges::all_of(rule.domains, policy::is_bare_domain)
             ? Wanted()
             : R"(a list of bare domains, such as "shop.example")";
}

Wanted read_member(json::Value member, policy::ToolRule& rule) {
  const std::string_view key = member.key();
  if (key == "effect") return read_setting(member, rule.effect);
  if (key == "origin") return read_setting(member, rule.origin);
  if (key == "trusted") return read_setting(member, rule.trusted);
  if (key == "trusted_fields") return read_setting(member, rule.trusted_fields);
  if (key == "always_ask") return read_setting(member, rule.always_ask);
  if (key == "always_allow") return read_setting(member, rule.always_allow);
  if (key == "approver") return read_setting(member, rule.approver);
  if (key == "arguments") return member.is_object() ? Wanted() : "an object";
  return "left out, since there is no such setting";
}

template <typename Rule>
Result<> read_table(json::Value table, const std::string& path, Rule& rule) {
  if (!table.is_object())
    return fail(ErrorKind::invalid, path + " must be an object", "invalid_rule");
  for (const json::Value member : table) {
    const Wanted wanted = member.has_value() ? read_member(member, rule) : Wanted();
    if (!wanted) continue;
    return fail(ErrorKind::invalid,
                fmt::format("{}.{} must be {}", path, text::printable(member.key()), *wanted),
                "invalid_rule");
  }
  return {};
}

Result<policy::ToolRule> read_rule(json::Value table) {
  const std::string path = table_of(table.key());
  policy::ToolRule rule;
  if (auto read = read_table(table, path, rule); !read) return fail(read.error());
  for (const json::Value argument : table["arguments"]) {
    policy::ArgumentRule limits;
    if (auto read = read_table(argument, table_of(table.key(), argument.key()), limits); !read)
      return fail(read.error());
    if (!settings_of(limits).empty()) rule.arguments.emplace(argument.key(), std::move(limits));
  }
  if (rule.origin && rule.origin->label().ends_with(':'))
    rule.origin = policy::Origin(rule.origin->kind(), table.key());
  const auto conflicts = policy::conflicts_in(rule);
  if (conflicts.empty()) return rule;
  return fail(ErrorKind::invalid,
              fmt::format("{}.{}: {}", path, conflicts.front().key, conflicts.front().problem),
              "invalid_rule");
}

json::Array array_of(const std::vector<std::string>& texts) {
  json::Array array;
  for (const std::string& text : texts) array.add(text);
  return array;
}

json::Object limits_json(const policy::ArgumentRule& rule) {
  json::Object object;
  if (rule.role) object.set("role", *rule.role);
  if (rule.max) object.set("max", json::Raw{fmt::to_string(*rule.max)});
  if (rule.max_per_day) object.set("max_per_day", json::Raw{fmt::to_string(*rule.max_per_day)});
  return object.set_nonempty("values", array_of(rule.values))
      .set_nonempty("domains", array_of(rule.domains));
}

}  // namespace

json::Object to_json(std::string_view tool, const policy::ToolRule& rule) {
  json::Object object;
  if (rule.effect) object.set("effect", *rule.effect);
  if (rule.origin) object.set("origin", short_label(*rule.origin, tool));
  if (rule.trusted) object.set("trusted", true);
  if (rule.always_ask) object.set("always_ask", true);
  if (rule.always_allow) object.set("always_allow", true);
  if (rule.approver) object.set("approver", *rule.approver);
  json::Object arguments;
  for (const auto& [path, limits] : rule.arguments) arguments.set(path, limits_json(limits));
  return object.set_nonempty("trusted_fields", array_of(rule.trusted_fields))
      .set_nonempty("arguments", arguments);
}

Result<> correct_rules(policy::Policy& policy, json::Value tools) {
  if (tools.has_value() && !tools.is_object())
    return fail(ErrorKind::invalid, R"("tools" must be an object, with a rule for each name)");
  for (const json::Value table : tools) {
    auto rule = read_rule(table);
    if (!rule) return fail(rule.error());
    policy.tools[std::string(table.key())] = std::move(*rule);
  }
  return {};
}

}  // namespace seamline::tuning
