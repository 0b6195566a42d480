#include "config/policy_tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/ids.h"
#include "base/text.h"
#include "base/url.h"
#include "config/pins.h"
#include "language/secrets.h"
#include "policy/conflicts.h"

namespace seamline::config {
namespace {

using policy::Origin;
using policy::Trust;

Result<> not_blank(std::string_view text) {
  if (!text::trim(text::fold(text)).empty()) return {};
  return fail(ErrorKind::invalid, "has a blank entry; remove it");
}

Result<> is_digest(std::string_view text) {
  if (!text.empty() && text == text::lower(text) && from_hex(text)) return {};
  return fail(ErrorKind::invalid, "is not a digest; make the pin again with `seamline pin`");
}

Result<language::SecretScanner> compile_pattern(std::string_view pattern) {
  return language::SecretScanner::create({.patterns = {std::string(pattern)}});
}

Result<> is_domain(std::string_view text) {
  if (policy::is_bare_domain(text)) return {};
  return fail(ErrorKind::invalid,
              "takes bare domains, such as \"shop.example\"; each covers its subdomains");
}

Result<> is_absolute(std::string_view path) {
  if (path.starts_with('/')) return {};
  return fail(ErrorKind::invalid, "takes absolute paths, as the agent would write them");
}

void describe_argument(Section& argument, policy::ArgumentRule& rule) {
  argument.read("role", rule.role);
  argument.read("values", rule.values);
  argument.read("domains", rule.domains, is_domain);
  argument.read_amount("max", rule.max);
  argument.read_amount("max_per_day", rule.max_per_day);
  if (rule.values.empty() && rule.domains.empty() && !argument.has("role") &&
      !argument.has("max") && !argument.has("max_per_day")) {
    argument.refuse("values", "list some values or domains, or set role, max or max_per_day");
  }
}

void describe_coding(Section& section, policy::CodingRules& rules) {
  section.read("roots", rules.roots, is_absolute);
  section.read("commands", rules.commands, not_blank);
}

void describe_tool(Section& tool, policy::ToolRule& rule) {
  tool.read("effect", rule.effect);
  tool.read("origin", rule.origin);
  tool.read("trusted", rule.trusted);
  tool.read("trusted_fields", rule.trusted_fields, not_blank);
  tool.read("always_ask", rule.always_ask);
  tool.read("always_allow", rule.always_allow);
  tool.read("approver", rule.approver);
  tool.named_tables("arguments", rule.arguments, describe_argument);

  if (rule.origin && default_trust(*rule.origin) != Trust::untrusted) {
    tool.refuse("origin", fmt::format("a tool's results cannot be \"{}\"; to rely on them, set "
                                      "origin = \"tool:first_party\" and trusted = true",
                                      rule.origin->label()));
  }
  for (const auto& [key, problem] : policy::conflicts_in(rule)) tool.refuse(key, problem);
}

void describe_marker(Section& section, policy::Marker& marker) {
  std::optional<Origin> origin;
  section.read("open", marker.open);
  section.read("close", marker.close);
  section.read("origin", origin);

  section.require("open");
  section.require("close");
  marker.origin = origin.value_or(marker.origin);
  if (default_trust(marker.origin) == Trust::authority) {
    section.refuse("origin",
                   "anyone can type a marker, so it cannot give authority; use an origin "
                   "such as \"retrieval:document\"");
  }
}

void describe_pin(Section& section, policy::Pin& pin) {
  section.read("name", pin.name, [](std::string_view name) { return check_name("it", name); });
  section.read("system", pin.system);
  section.read("examples", pin.examples, is_digest);
  section.named_texts("variables", [&](const std::string& name, std::string_view label) {
    return map_variable(pin, name, label);
  });
  section.named_texts("tools", [&](const std::string& name, std::string_view digest) {
    return is_digest(digest).map([&] { pin.tools[name] = digest; });
  });
  section.require("name");
}

void describe_endpoint(Section& section, policy::ModelEndpoint& endpoint) {
  section.read("url", endpoint.url, accepted_by(parse_base_url));
  section.read("model", endpoint.model, not_blank);
  section.read("api_key_env", endpoint.api_key_env, not_blank);
  section.read("timeout", endpoint.timeout);
  if (section.has("url")) section.require("model");
  if (section.has("model")) section.require("url");
}

void describe_notices(Section& section, policy::ReviewNotices& notices) {
  section.read("waiting", notices.waiting, not_blank);
  section.read("declined", notices.declined, not_blank);
  section.read("failed", notices.failed, not_blank);
}

void describe_namespace(Section& section, policy::NamespaceRule& rule) {
  section.read("additions_wait", rule.additions_wait);
  section.read("overwrites_wait", rule.overwrites_wait);
  section.read("lifetime", rule.lifetime);
}

}  // namespace

void describe_policy(Section& root, policy::Policy& rules) {
  root.table("gate", [&](Section& gate) { gate.read("level", rules.level); });
  root.named_tables("tools", rules.tools, describe_tool);
  root.table("coding", [&](Section& coding) { describe_coding(coding, rules.coding); });
  root.table("history", [&](Section& history) {
    history.read("on_tamper", rules.history.on_tamper);
    history.read("adopt", rules.history.adopt);
    history.read("allow_late_system_turns", rules.history.allow_late_system_turns);
    history.read("greetings", rules.history.greetings, not_blank);
    history.listed_tables("markers", rules.history.markers, describe_marker);
  });
  root.listed_tables("pins", rules.history.pins, [&](Section& section, policy::Pin& pin) {
    describe_pin(section, pin);
    if (!pin.name.empty() &&
        std::ranges::count(rules.history.pins, pin.name, &policy::Pin::name) > 1) {
      section.refuse("name", "an earlier pin has this name; rename or remove one");
    }
  });
  root.table("approvals", [&](Section& approvals) {
    approvals.read("call_lifetime", rules.approvals.call_lifetime);
    approvals.read("memory_lifetime", rules.approvals.memory_lifetime);
    approvals.read_count("max_pending", rules.approvals.max_pending);
    approvals.read("wait", rules.approvals.wait);
    approvals.read("reviewed", rules.approvals.reviewed);
    approvals.read("approver", rules.approvals.approver);
    approvals.table("notices", [&](Section& notices) {
      describe_notices(notices, rules.approvals.notices);
      notices.table("zh",
                    [&](Section& it) { describe_notices(it, rules.approvals.chinese_notices); });
    });
    bool in_chat = false;
    approvals.read("in_chat", in_chat);
    if (approvals.has("in_chat")) rules.approvals.in_chat = in_chat;
  });
  root.table("memory", [&](Section& memory) {
    memory.read("immutable_keys", rules.memory.immutable_keys, not_blank);
    memory.read_count("max_entries", rules.memory.max_entries);
    memory.read_size("max_value_bytes", rules.memory.max_value_bytes);
    memory.read_count("max_versions", rules.memory.max_versions);
    memory.read("keep_all_versions", rules.memory.keep_all_versions);
    memory.read("stale_after", rules.memory.stale_after);
    memory.read("personal", rules.memory.personal);
    memory.read("recall", rules.memory.recall);
    memory.read("extract", rules.memory.extract);
    memory.read_count("recall_limit", rules.memory.recall_limit, 100);
    memory.read_size("recall_bytes", rules.memory.recall_bytes);
    memory.read("citations", rules.memory.citations);
    memory.named_tables("namespaces", rules.memory.namespaces, describe_namespace);
  });
  root.table("embeddings", [&](Section& it) { describe_endpoint(it, rules.memory.embeddings); });
  root.table("extraction", [&](Section& it) { describe_endpoint(it, rules.memory.extraction); });
  root.table("secrets", [&](Section& secrets) {
    secrets.read("words", rules.secrets.words, not_blank);
    secrets.read("patterns", rules.secrets.patterns, accepted_by(compile_pattern));
  });
}

}  // namespace seamline::config
