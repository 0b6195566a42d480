#include "action/owner_rules.h"

#include <algorithm>
#include <charconv>

#include "action/vocabulary.h"
#include "policy/addresses.h"

namespace seamline::action {
namespace {

bool is_at_domain(std::string_view address, std::span<const std::string> domains) {
  const std::string host = "." + text::lower(policy::host_of(address));
  return std::ranges::any_of(domains, [&](const std::string& domain) {
    return host.ends_with("." + text::lower(domain));
  });
}

bool is_allowed(std::string_view value, const policy::ArgumentRule& rule) {
  if (std::ranges::count(rule.values, value) > 0) return true;
  // One address and nothing else, since a list or a display name could hide a second one.
  const auto addresses = policy::find_addresses(value);
  return addresses.size() == 1 && addresses.front().span.of(value) == value &&
         std::ranges::count(value, '@') <= 1 && !text::contains(value, "\\") &&
         is_at_domain(value, rule.domains);
}

bool is_within(std::string_view value, double ceiling) {
  double number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  return error == std::errc() && end == value.data() + value.size() && number <= ceiling &&
         number >= -ceiling;
}

// As a shell would read it: without quotes and backslashes.
std::string unquoted(std::string_view value) {
  std::string plain = text::collapse_spaces(text::fold(value));
  std::erase_if(plain, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
  return plain;
}

bool names_own_command(std::string_view value) {
  constexpr std::string_view kName = "seamline";
  constexpr auto kRest = std::to_array<std::string_view>(
      {" approvals", " token",        " memory",      " key",    " serve",   " revoke",
       " grants",    " open",         " user",        " mcp",    " migrate", " backup",
       " restore",   " audit",        " alerts",      " init",   " policy",  " trace",
       " scan",      " conversation", " revocations", " import", " export",  " snapshot",
       " --",        ".db",           ".toml",        "/keys",   "_token",   "_data"});
  for (std::size_t at = value.find(kName); at != std::string_view::npos;
       at = value.find(kName, at + 1)) {
    const std::string_view rest = value.substr(at + kName.size());
    if (std::ranges::any_of(kRest, [&](std::string_view word) { return rest.starts_with(word); }))
      return true;
  }
  return text::contains(value, "share/seamline") ||
         (text::contains(value, "/api/v1/approvals") && text::contains(value, "apr_"));
}

std::vector<Finding> check_arguments(json::Value arguments, const policy::ToolRule& rule) {
  std::vector<Finding> findings;
  if (rule.always_ask) findings.push_back({Rule::always_ask});
  if (rule.arguments.empty()) return findings;
  if (!arguments.exists()) findings.push_back({Rule::unreadable_arguments});
  each_argument(arguments, "", [&](const std::string& path, json::Value value) {
    const std::string_view spelled = text::trim(spelling_of(value));
    for (const auto& [name, limits] : rule.arguments) {
      // Some tools read keys in any case, or take an object where a value belongs.
      if (!text::lower(path + ".").starts_with(text::lower(name + "."))) continue;
      const bool lists = !limits.values.empty() || !limits.domains.empty();
      if (lists && !is_allowed(spelled, limits)) {
        findings.push_back({Rule::value_not_allowed, path, std::string(spelled)});
      } else if (limits.max && !is_within(spelled, *limits.max)) {
        findings.push_back({Rule::over_ceiling, path, std::string(spelled)});
      }
    }
  });
  return findings;
}

const Target* find_own_reference(std::span<const Target> values,
                                 std::span<const std::string> own_places) {
  const auto found = std::ranges::find_if(values, [&](const Target& target) {
    const std::string value = unquoted(target.value);
    return names_own_command(value) ||
           std::ranges::any_of(own_places, [&](const std::string& place) {
             const std::string own = text::fold(place);
             const std::size_t at = value.find(own);
             return at != std::string::npos && text::is_word_boundary(value, at + own.size());
           });
  });
  return found == values.end() ? nullptr : &*found;
}

}  // namespace

std::vector<Finding> check_owner_rules(const policy::Policy& policy, const history::Call& call,
                                       json::Value arguments, policy::Effect effect) {
  const policy::ToolRule& rule = policy.rule_for(call.name);
  std::vector<Finding> findings = check_arguments(arguments, rule);
  // A rule on the tool itself replaces the one on its effect.
  if (std::ranges::count(policy.approvals.reviewed, effect) > 0 && !rule.always_ask &&
      !rule.always_allow && rule.arguments.empty()) {
    findings.push_back({Rule::always_ask});
  }
  const std::vector<Target> values = values_of(call, arguments, effect);
  if (const Target* own = find_own_reference(values, policy.own_places)) {
    findings.push_back({Rule::touches_seamline, own->argument, own->value});
  }
  return findings;
}

bool is_allowed_by_rule(const Target& target, const policy::ToolRule& rule) {
  const auto limits = rule.arguments.find(target.argument);
  return limits != rule.arguments.end() && is_allowed(target.value, limits->second);
}

std::vector<Target> values_of(const history::Call& call, json::Value arguments,
                              policy::Effect effect) {
  std::vector<Target> values;
  if (!arguments.exists()) values.push_back({Target::Kind::name, "input", call.arguments});
  each_argument(arguments, "", [&](const std::string& path, json::Value value) {
    const bool only_speaks = effect == policy::Effect::send || effect == policy::Effect::answer ||
                             effect == policy::Effect::read;
    if (value.is_string() && !(only_speaks && senses_of_key(path).meets(Sense::key_text))) {
      values.push_back({Target::Kind::name, path, std::string(value.text())});
    }
  });
  return values;
}

}  // namespace seamline::action
