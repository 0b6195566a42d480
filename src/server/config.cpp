#include "server/config.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/ids.h"
#include "base/text.h"
#include "net/address.h"
#include "policy/secrets.h"
#include "server/config_pins.h"
#include "server/config_section.h"

// To add a setting: read it here, and describe it in starter.toml and docs/configuration.md.
namespace seamline::server {
namespace {

using config::Section;
using policy::Origin;
using policy::Trust;

constexpr std::size_t kMostMistakesShown = 20;
// Code that walks a JSON value recurses once for each level.
constexpr std::size_t kDeepestJson = 1024;

template <typename Parse>
Section::Check accepted_by(Parse parse) {
  return [parse](std::string_view text) { return parse(text).map([](const auto&) {}); };
}

Result<> not_blank(std::string_view text) {
  if (!text::trim(text::fold(text)).empty()) return {};
  return fail(ErrorKind::invalid, "has a blank entry; remove it");
}

Result<> is_digest(std::string_view text) {
  if (!text.empty() && text == text::lower(text) && from_hex(text)) return {};
  return fail(ErrorKind::invalid, "is not a digest; make the pin again with `seamline pin`");
}

Result<policy::SecretScanner> compile_pattern(std::string_view pattern) {
  return policy::SecretScanner::create({.patterns = {std::string(pattern)}});
}

void describe_tool(Section& tool, policy::ToolRule& rule) {
  tool.read("effect", rule.effect);
  tool.read("origin", rule.origin);
  tool.read("trusted", rule.trusted);
  tool.read("trusted_fields", rule.trusted_fields, not_blank);
  tool.read("always_ask", rule.always_ask);
  tool.read("always_allow", rule.always_allow);
  tool.read("approver", rule.approver);

  if (rule.origin && default_trust(*rule.origin) != Trust::untrusted) {
    tool.refuse("origin", fmt::format("a tool's results cannot be \"{}\"; to rely on them, set "
                                      "origin = \"tool:first_party\" and trusted = true",
                                      rule.origin->label()));
  }
  const bool first_party = rule.origin && rule.origin->kind() == Origin::Kind::first_party_tool;
  if (!first_party && (rule.trusted || !rule.trusted_fields.empty())) {
    tool.refuse(rule.trusted ? "trusted" : "trusted_fields",
                "only a first-party tool can be trusted; if this one is yours, set "
                "origin = \"tool:first_party\"");
  }
  if (rule.trusted && !rule.trusted_fields.empty()) {
    tool.refuse("trusted_fields", "contradicts trusted = true, which covers every field; keep one");
  }
  if (rule.always_ask && rule.always_allow) {
    tool.refuse("always_allow", "contradicts always_ask; keep one");
  }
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
    return config::map_variable(pin, name, label);
  });
  section.named_texts("tools", [&](const std::string& name, std::string_view digest) {
    return is_digest(digest).map([&] { pin.tools[name] = digest; });
  });
  section.require("name");
}

void describe_namespace(Section& section, policy::NamespaceRule& rule) {
  section.read("additions_wait", rule.additions_wait);
  section.read("overwrites_wait", rule.overwrites_wait);
  section.read("lifetime", rule.lifetime);
}

void describe_policy(Section& root, policy::Policy& rules) {
  root.table("gate", [&](Section& gate) { gate.read("level", rules.level); });
  root.named_tables("tools", rules.tools, describe_tool);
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
  });
  root.table("memory", [&](Section& memory) {
    memory.read("immutable_keys", rules.memory.immutable_keys, not_blank);
    memory.read_count("max_entries", rules.memory.max_entries);
    memory.read_size("max_value_bytes", rules.memory.max_value_bytes);
    memory.named_tables("namespaces", rules.memory.namespaces, describe_namespace);
  });
  root.table("secrets", [&](Section& secrets) {
    secrets.read("words", rules.secrets.words, not_blank);
    secrets.read("patterns", rules.secrets.patterns, accepted_by(compile_pattern));
  });
}

void describe(Section& root, Settings& settings) {
  root.table("server", [&](Section& server) {
    server.read("listen", settings.listen, accepted_by(net::parse_listen_address));
    server.read("data", settings.data);
  });
  root.table("upstream", [&](Section& upstream) {
    std::filesystem::path ca_file;
    upstream.read("url", settings.upstream_url, accepted_by(net::parse_base_url));
    upstream.read("ca_file", ca_file);
    upstream.read("connect_timeout", settings.connect_timeout);
    upstream.read("silence_timeout", settings.silence_timeout);
    settings.upstream_ca_file = ca_file.string();
  });
  root.table("limits", [&](Section& limits) {
    limits.read_size("max_body_bytes", settings.max_body_bytes);
    limits.read_count("max_json_depth", settings.max_json_depth, kDeepestJson);
    limits.read_count("max_turns", settings.max_turns);
  });
  describe_policy(root, settings.policy);
}

std::string list_mistakes(const config::Reading& reading, std::string_view file) {
  std::vector<std::string> lines;
  for (const auto& [line, message] : reading.mistakes) {
    if (lines.size() == kMostMistakesShown) {
      lines.push_back(fmt::format("and {} more", reading.mistakes.size() - lines.size()));
      break;
    }
    lines.push_back(fmt::format("{}:{}: {}", file, line, message));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace

Result<Settings> parse_config(std::string_view bytes, const std::filesystem::path& file) {
  const auto document = config::parse_toml(bytes, file.string());
  if (!document) return fail(document.error());
  Settings settings;
  config::Reading reading{.folder = std::filesystem::absolute(file).parent_path()};
  Section::read_root(*document, reading, [&](Section& root) { describe(root, settings); });
  if (reading.mistakes.empty()) return settings;
  return fail(ErrorKind::invalid, list_mistakes(reading, file.string()));
}

std::string_view starter_config() {
  return
#include "starter.toml.inc"
      ;
}

std::vector<std::string> config_keys() {
  Settings settings;
  config::Reading reading;
  Section::read_root({}, reading, [&](Section& root) { describe(root, settings); });
  std::vector<std::string> keys;
  keys.reserve(reading.known.size());
  for (const auto& [table, name] : reading.known) {
    keys.push_back(table.empty() ? name : fmt::format("{}.{}", table, name));
  }
  return keys;
}

}  // namespace seamline::server
