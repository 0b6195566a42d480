#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/secrets.h"
#include "policy/origin.h"

// The owner's rules, as plain values. server/starter.toml describes each.
namespace seamline::policy {

enum class Level : std::uint8_t { balanced, strict, observe };
constexpr auto names_of(Level /*unused*/) {
  return std::to_array<std::string_view>({"balanced", "strict", "observe"});
}

// `answer` is a tool that only carries structured output.
enum class Effect : std::uint8_t {
  read,
  fetch,
  write,
  send,
  pay,
  remove,
  grant,
  run,
  answer,
  unknown,
};
constexpr auto names_of(Effect /*unused*/) {
  return std::to_array<std::string_view>(
      {"read", "fetch", "write", "send", "pay", "delete", "grant", "run", "answer", "unknown"});
}

enum class Approver : std::uint8_t { user, reviewer };
constexpr auto names_of(Approver /*unused*/) {
  return std::to_array<std::string_view>({"user", "reviewer"});
}

enum class TamperResponse : std::uint8_t { flag, quarantine, drop, reject };
constexpr auto names_of(TamperResponse /*unused*/) {
  return std::to_array<std::string_view>({"flag", "quarantine", "drop", "reject"});
}

// What an argument is to its tool. From `command` on, it holds acts of its own, which are read.
// clang-format off
enum class ArgumentRole : std::uint8_t {
  destination, object, amount, content, setting,
  command, code, sql, patch, script, verb, tool, arguments
};
constexpr auto names_of(ArgumentRole /*unused*/) {
  return std::to_array<std::string_view>({
      "destination", "object", "amount", "content", "setting",
      "command", "code", "sql", "patch", "script", "verb", "tool", "arguments"});
}
// clang-format on

// A value that is listed, or at a listed domain, is vouched for. Any other is held.
struct ArgumentRule {
  std::optional<ArgumentRole> role;
  std::vector<std::string> values;
  std::vector<std::string> domains;  // Each with its subdomains.
  std::optional<double> max;
  std::optional<double> max_per_day;  // For each user, over the last 24 hours.
};

struct ToolRule {
  std::optional<Effect> effect;
  std::optional<Origin> origin;
  bool trusted = false;                     // First-party tools only.
  std::vector<std::string> trusted_fields;  // First-party tools only: "a.b" paths, lists unnamed.
  bool always_ask = false;
  bool always_allow = false;
  std::optional<Approver> approver;                            // Unset, that of the approval rules.
  std::map<std::string, ArgumentRule, std::less<>> arguments;  // By "a.b" path, lists unnamed.

  // Whether some argument's rule does more than give its role.
  bool has_limits() const {
    return std::ranges::any_of(arguments, [](const auto& argument) {
      const ArgumentRule& rule = argument.second;
      return !rule.values.empty() || !rule.domains.empty() || rule.max || rule.max_per_day;
    });
  }
};

struct CodingRules {
  std::vector<std::string> roots;     // Absolute paths. Relative paths are always inside.
  std::vector<std::string> commands;  // Programs that run with any arguments.
};

// Text from the first `open` to the last `close` in a user or system turn has `origin`.
struct Marker {
  std::string open;
  std::string close;
  Origin origin{Origin::Kind::document};
};

struct Pin {
  std::string name;
  std::vector<std::string>
      system;  // One template for each opening system turn, with {{variables}}.
  std::map<std::string, Origin, std::less<>> variables;
  std::map<std::string, std::string, std::less<>>
      tools;                          // Name to the definition's digest, in hex.
  std::vector<std::string> examples;  // Digests of few-shot turns, in hex.
};

struct HistoryRules {
  TamperResponse on_tamper = TamperResponse::flag;
  bool adopt = true;
  bool allow_late_system_turns = false;
  std::vector<std::string> greetings;
  std::vector<Marker> markers;
  std::vector<Pin> pins;
};

// What a user is told of a call that is a reviewer's to decide. Empty texts leave ours in use.
struct ReviewNotices {
  std::string waiting;
  std::string declined;
  std::string failed;  // The call could not be put to a reviewer.
};

struct ApprovalRules {
  std::chrono::seconds call_lifetime = std::chrono::hours(24);
  std::chrono::seconds memory_lifetime = std::chrono::days(30);
  std::size_t max_pending = 200;  // For each user and kind.
  std::chrono::seconds wait{0};   // How long a request stays open while someone decides.
  std::vector<Effect> reviewed;   // Calls with these effects go to a reviewer.
  std::optional<bool> in_chat;    // The user may decide with a code. Unset, only a lone user may.
  Approver approver = Approver::user;  // Of held calls, unless their tool or effect has its own.
  ReviewNotices notices;
  ReviewNotices chinese_notices;  // They go before `notices` in a Chinese chat.
};

// What a conversation may do in a namespace without the user's approval.
struct NamespaceRule {
  bool additions_wait = false;
  bool overwrites_wait = true;
  std::optional<std::chrono::seconds> lifetime;
};

enum class Citations : std::uint8_t { footnote, metadata };
constexpr auto names_of(Citations /*unused*/) {
  return std::to_array<std::string_view>({"footnote", "metadata"});
}

// An OpenAI-compatible endpoint. Without a URL it isn't used.
struct ModelEndpoint {
  std::string url;
  std::string model;
  std::string api_key_env;  // The name of the variable that holds the key.
  std::chrono::milliseconds timeout{0};
  std::string ca_file;  // Trusted besides the system's certificates.
};

struct MemoryRules {
  std::vector<std::string> immutable_keys;
  std::map<std::string, NamespaceRule, std::less<>> namespaces{
      {"system_state", {.additions_wait = true}},
      {"temp", {.overwrites_wait = false, .lifetime = std::chrono::hours(24)}},
  };
  std::size_t max_entries = 100'000;  // For each user.
  std::size_t max_value_bytes = std::size_t{64} * 1024;
  std::size_t max_versions = 20;  // Older ones fold into a summary.
  bool keep_all_versions = false;
  std::chrono::seconds stale_after = std::chrono::days(180);

  // In the gateway.
  bool personal = false;  // The user `local` is one person, and so has a memory.
  bool recall = true;
  bool extract = true;
  std::size_t recall_limit = 8;  // This and the next are for each turn.
  std::size_t recall_bytes = std::size_t{8} * 1024;
  Citations citations = Citations::footnote;

  ModelEndpoint embeddings{.timeout = std::chrono::seconds(5)};
  ModelEndpoint extraction{.timeout = std::chrono::seconds(60)};

  NamespaceRule rule_for(std::string_view name) const {
    const auto found = namespaces.find(name);
    return found == namespaces.end() ? NamespaceRule{} : found->second;
  }
};

struct Policy {
  Level level = Level::balanced;
  std::map<std::string, ToolRule, std::less<>> tools;
  HistoryRules history;
  ApprovalRules approvals;
  MemoryRules memory;
  language::SecretRules secrets;
  CodingRules coding;
  std::vector<std::string> own_places;      // Seamline's own files and addresses.
  std::vector<std::string> own_commands;    // The first words of its commands; if empty, any word.
  std::function<std::uint16_t()> own_port;  // Where it listens, or 0. May be unset.
  std::string public_url;                   // Where people reach the panel; may be empty.
  std::string own_origin = "http://127.0.0.1";  // With `own_port`, where they do without that.
  std::string own_options;  // What a command needs in order to find the data folder.

  bool decides_in_chat() const { return approvals.in_chat.value_or(memory.personal); }

  const ToolRule& rule_for(std::string_view tool) const {
    static const ToolRule unlisted;
    const auto found = tools.find(tool);
    return found == tools.end() ? unlisted : found->second;
  }

  Approver approver_of(std::string_view tool) const {
    return rule_for(tool).approver.value_or(approvals.approver);
  }
};

}  // namespace seamline::policy
