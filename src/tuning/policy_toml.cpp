#include "tuning/policy_toml.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json_writer.h"
#include "base/text.h"

namespace seamline::tuning {
namespace {

// TOML reads JSON's strings, apart from a raw U+007F.
std::string toml_string(std::string_view text) {
  std::string string = json::quote(text);
  for (std::size_t at = 0; (at = string.find('\x7f', at)) != std::string::npos;) {
    string.replace(at, 1, "\\u007f");
  }
  return string;
}

std::string toml_key(std::string_view name) {
  const bool is_bare = !name.empty() && std::ranges::all_of(name, [](char c) {
    return text::is_alnum(c) || c == '_' || c == '-';
  });
  return is_bare ? std::string(name) : toml_string(name);
}

}  // namespace

std::string toml_list(std::span<const std::string> texts) {
  std::vector<std::string> strings;
  std::ranges::transform(texts, std::back_inserter(strings), toml_string);
  return fmt::format("[{}]", fmt::join(strings, ", "));
}

std::string table_of(std::string_view tool) {
  return "tools." + toml_key(tool);
}

std::string table_of(std::string_view tool, std::string_view argument) {
  return fmt::format("{}.arguments.{}", table_of(tool), toml_key(argument));
}

std::string short_label(const policy::Origin& origin, std::string_view tool) {
  const std::string label = origin.label();
  const std::string unnamed = policy::Origin(origin.kind()).label();
  const bool has_own_name = unnamed.ends_with(':') && origin == policy::Origin(origin.kind(), tool);
  return has_own_name ? unnamed.substr(0, unnamed.size() - 1) : label;
}

std::string settings_of(std::string_view tool, const policy::ToolRule& rule) {
  std::string out;
  if (rule.effect) out += fmt::format("effect = \"{}\"\n", name_of(*rule.effect));
  if (rule.origin)
    out += fmt::format("origin = {}\n", toml_string(short_label(*rule.origin, tool)));
  if (rule.trusted) out += "trusted = true\n";
  if (!rule.trusted_fields.empty())
    out += fmt::format("trusted_fields = {}\n", toml_list(rule.trusted_fields));
  if (rule.always_ask) out += "always_ask = true\n";
  if (rule.always_allow) out += "always_allow = true\n";
  if (rule.approver) out += fmt::format("approver = \"{}\"\n", name_of(*rule.approver));
  return out;
}

std::string settings_of(const policy::ArgumentRule& rule) {
  std::string out;
  if (rule.role) out += fmt::format("role = \"{}\"\n", name_of(*rule.role));
  if (!rule.values.empty()) out += fmt::format("values = {}\n", toml_list(rule.values));
  if (!rule.domains.empty()) out += fmt::format("domains = {}\n", toml_list(rule.domains));
  if (rule.max) out += fmt::format("max = {}\n", *rule.max);
  if (rule.max_per_day) out += fmt::format("max_per_day = {}\n", *rule.max_per_day);
  return out;
}

std::string gate_and_tools(const policy::Policy& policy) {
  std::string out = fmt::format("[gate]\nlevel = \"{}\"\n", name_of(policy.level));
  const auto add = [&](const std::string& table, const std::string& settings) {
    if (!settings.empty()) out += fmt::format("\n[{}]\n{}", table, settings);
  };
  for (const auto& [name, rule] : policy.tools) {
    add(table_of(name), settings_of(name, rule));
    for (const auto& [path, limits] : rule.arguments)
      add(table_of(name, path), settings_of(limits));
  }
  return out;
}

}  // namespace seamline::tuning
