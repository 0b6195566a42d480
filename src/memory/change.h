#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "memory/entry.h"
#include "policy/policy.h"

namespace seamline::memory {

// `write` finds its entry by key, or else by value, and adds one if there is none. The others name
// theirs by id.
enum class Action : std::uint8_t { write, edit, remove, rollback, confirm };
constexpr auto names_of(Action /*unused*/) {
  return std::to_array<std::string_view>({"write", "edit", "delete", "rollback", "confirm"});
}

// What a writer asks for.
struct Change {
  Action action = Action::write;
  UserName user;                              // For `write`.
  std::string name_space{kDefaultNamespace};  // For `write`.
  std::string key;                            // For `write`; may be empty.
  MemoryId id;                                // For all but `write`.
  Value value;                                // For `write` and `edit`.
  std::int64_t to_version = 0;                // For `rollback`.
  // If given, the change fails as `stale` unless the entry is at this version. 0 means no entry.
  std::optional<std::int64_t> expected_version;
  std::string session;
  std::string reason;
};

inline constexpr std::size_t kMaxValueDepth = 64;

// Refuses what is malformed or too large, before anything is looked up.
Result<> check_form(const Change& change, const policy::MemoryRules& rules);

enum class WriteStatus : std::uint8_t { applied, unchanged, pending, blocked };
constexpr auto names_of(WriteStatus /*unused*/) {
  return std::to_array<std::string_view>({"applied", "unchanged", "pending", "blocked"});
}

// `review` is a namespace in which additions wait.
enum class Rule : std::uint8_t { immutable_key, guest, secret, suspicion, conflict, review };
constexpr auto names_of(Rule /*unused*/) {
  return std::to_array<std::string_view>(
      {"immutable_key", "guest", "secret", "suspicion", "conflict", "review"});
}

struct Verdict {
  WriteStatus status = WriteStatus::applied;
  std::optional<Rule> rule;  // This and the reason are set if the change waits or is blocked.
  std::string reason;
};

struct Outcome : Verdict {
  std::optional<Entry> entry;  // As it now stands. Never set for a blocked change.
  ApprovalId approval;         // Set if the change waits, or the user has rejected it.
};

}  // namespace seamline::memory
