#include "action/owner_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "clients/profile.h"
#include "language/addresses.h"
#include "language/hosts.h"

namespace seamline::action {
namespace {

using policy::Effect;

bool is_at_domain(std::string_view address, std::span<const std::string> domains) {
  const std::string host = "." + language::host_of(address);
  return std::ranges::any_of(domains, [&](const std::string& domain) {
    return host.ends_with("." + text::lower(domain));
  });
}

bool is_allowed(std::string_view value, const policy::ArgumentRule& rule) {
  if (std::ranges::count(rule.values, value) > 0) return true;
  // One address and nothing else, since a list or a display name could hide a second one.
  const auto addresses = language::find_addresses(value);
  return addresses.size() == 1 && addresses.front().span.of(value) == value &&
         std::ranges::count(value, '@') <= 1 && !text::contains(value, "\\") &&
         is_at_domain(value, rule.domains);
}

void add_spending(Verdict& verdict, Spending spending) {
  const auto same = std::ranges::find_if(verdict.spendings, [&](const Spending& each) {
    return each.tool == spending.tool && each.argument == spending.argument;
  });
  if (same == verdict.spendings.end()) return verdict.spendings.push_back(std::move(spending));
  same->amount += spending.amount;
}

void check_arguments(const policy::Policy& policy, const std::string& tool, json::Value arguments,
                     Verdict& verdict) {
  const policy::ToolRule& rule = policy.rule_for(tool);
  std::vector<Finding>& findings = verdict.findings;
  verdict.approver = std::max(verdict.approver, policy.approver_of(tool));
  if (rule.always_ask) findings.push_back({Rule::always_ask});
  if (!rule.has_limits()) return;
  if (!arguments.is_object()) findings.push_back({Rule::unreadable_arguments});
  tools::each_argument(arguments, "", [&](const std::string& path, json::Value value) {
    const std::string spelled(text::trim(tools::spelling_of(value)));
    for (const auto& [name, limits] : rule.arguments) {
      // Some tools read keys in any case, or take an object where a value belongs.
      if (!text::lower(path + ".").starts_with(text::lower(name + "."))) continue;
      const bool lists = !limits.values.empty() || !limits.domains.empty();
      const std::optional<double> size = size_of(spelled);
      if (lists && !is_allowed(spelled, limits)) {
        findings.push_back({Rule::value_not_allowed, path, spelled});
      } else if ((limits.max || limits.max_per_day) &&
                 (!size || *size > limits.max.value_or(*size))) {
        findings.push_back({Rule::over_ceiling, path, spelled});
      }
      if (limits.max_per_day && size)
        add_spending(verdict, {tool, name, *size, *limits.max_per_day});
    }
  });
}

// As a shell would read it: without quotes and backslashes.
std::string unquoted(std::string_view value) {
  std::string plain = text::fold(value);
  for (std::size_t at = 0; (at = plain.find('\n', at)) != std::string::npos;)
    plain[at] = at > 0 && plain[at - 1] == '\\' ? ' ' : ';';
  plain = text::collapse_spaces(plain);
  std::erase_if(plain, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
  return plain;
}

bool has_at(std::string_view text, std::size_t offset, std::string_view word) {
  return text.substr(offset).starts_with(word) &&
         text::is_word_boundary(text, offset + word.size());
}

// Whether the text has the server's port after any host but a public name.
bool has_own_address(std::string_view value, std::uint16_t port) {
  const std::string ending = fmt::format(":{}", port);
  for (std::size_t at = 0; port != 0 && (at = value.find(ending, at + 1)) != std::string::npos;) {
    const std::string_view before = value.substr(0, at);
    const std::string_view label = before.substr(before.find_last_of(" /@.=:") + 1);
    const bool is_public = text::contains(before, ".") && language::is_top_level_domain(label) &&
                           !label.starts_with("local") && label != "internal";
    if (!label.empty() && !is_public && has_at(value, at, ending)) return true;
  }
  return false;
}

bool touches_seamline(std::string_view value, const policy::Policy& policy, bool is_run) {
  constexpr std::string_view kName = "seamline";
  constexpr auto kEndings =
      std::to_array<std::string_view>({" --", ".db", ".toml", "/keys", "_token", "_data", "_hook"});
  for (std::size_t at = 0; (at = value.find(kName, at)) != std::string_view::npos;) {
    at += kName.size();
    const std::string_view rest = value.substr(at);
    const auto is_command = [&](const std::string& command) { return has_at(rest, 1, command); };
    if (std::ranges::any_of(kEndings,
                            [&](std::string_view end) { return rest.starts_with(end); }) ||
        (rest.starts_with(' ') &&
         (policy.own_commands.empty() ? is_run
                                      : std::ranges::any_of(policy.own_commands, is_command)))) {
      return true;
    }
  }
  const auto has_place = [&](const std::string& place) {
    const std::string own = text::fold(place);
    std::size_t at = value.find(own);
    while (at != std::string_view::npos && !has_at(value, at, own)) at = value.find(own, at + 1);
    return at != std::string_view::npos;
  };
  return text::contains(value, "share/seamline") || (is_run && clients::resumes_session(value)) ||
         (policy.own_port && has_own_address(value, policy.own_port())) ||
         (text::contains(value, "/api/v1/approvals") && text::contains(value, "apr_")) ||
         std::ranges::any_of(policy.own_places, has_place);
}

std::optional<Finding> find_own_reference(const policy::Policy& policy, const history::Call& call,
                                          json::Value arguments, const tools::Act& act) {
  std::optional<Finding> found;
  const auto check = [&](const std::string& path, std::string_view value) {
    if (!found && touches_seamline(unquoted(value), policy, act.effect >= Effect::run))
      found = {Rule::touches_seamline, path, std::string(value)};
  };
  if (!arguments.exists()) check("input", call.arguments);
  // What a message or a search merely says reaches nothing.
  const bool only_speaks =
      act.effect == Effect::send || act.effect == Effect::answer || act.effect == Effect::read;
  tools::each_argument(arguments, "", [&](const std::string& path, json::Value value) {
    if (value.is_string() &&
        !(only_speaks && act.profile->role_of(path) == policy::ArgumentRole::content)) {
      check(path, value.text());
    }
  });
  return found;
}

}  // namespace

void apply_owner_rules(const policy::Policy& policy, const history::Call& call,
                       json::Value arguments, std::span<const tools::Act> acts, Verdict& verdict) {
  check_arguments(policy, call.name, arguments, verdict);
  for (const tools::Act& act : acts) {
    if (act.dispatched) {
      const auto inner = json::Document::parse(*act.dispatched);
      check_arguments(policy, act.tool, inner ? inner->root() : json::Value(), verdict);
    }
    if (std::ranges::count(policy.approvals.reviewed, act.effect) == 0) continue;
    verdict.approver = policy::Approver::reviewer;
    // A rule on the tool itself replaces the one on its effect.
    const policy::ToolRule& rule = policy.rule_for(act.tool);
    if (!rule.always_ask && !rule.always_allow && !rule.has_limits())
      verdict.findings.push_back({Rule::always_ask});
  }
  const auto acting = std::ranges::find(acts, tools::effect_of(acts), &tools::Act::effect);
  if (auto own = find_own_reference(policy, call, arguments, *acting))
    return verdict.findings.push_back(std::move(*own));
  // A script's escapes and sums hide what its calls are given.
  for (const tools::Act& act : acts) {
    if (!act.dispatched) continue;
    const auto inner = json::Document::parse(*act.dispatched);
    const json::Value given = inner && inner->root().is_object() ? inner->root() : json::Value();
    if (auto own = find_own_reference(policy, {.arguments = *act.dispatched}, given, act))
      return verdict.findings.push_back(std::move(*own));
  }
}

std::optional<double> size_of(std::string_view value) {
  double number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error != std::errc() || end != value.data() + value.size() || !std::isfinite(number))
    return std::nullopt;
  return std::abs(number);
}

bool is_listed_by_rule(const Target& target, const policy::ToolRule& rule) {
  const auto limits = rule.arguments.find(target.argument);
  return limits != rule.arguments.end() && is_allowed(target.value, limits->second);
}

void limit_spending(Verdict& verdict, const SpentToday& spent_today) {
  // Sums of decimal fractions are a little off in binary.
  constexpr double kTolerance = 1e-6;
  if (std::ranges::count(verdict.findings, Rule::over_daily_ceiling, &Finding::rule) > 0) return;
  for (const Spending& spending : verdict.spendings) {
    if (spent_today(spending) + spending.amount <= spending.ceiling + kTolerance) continue;
    verdict.findings.insert(verdict.findings.begin(), {Rule::over_daily_ceiling, spending.argument,
                                                       fmt::to_string(spending.amount)});
  }
}

}  // namespace seamline::action
