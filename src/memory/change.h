#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "memory/entry.h"
#include "policy/policy.h"

namespace seamline::memory {

// `write` finds its entry by key, by value or by what it contradicts, and adds one if there is
// none. The others name theirs by id. `quarantine` hides an entry from every conversation.
enum class Action : std::uint8_t { write, edit, remove, rollback, confirm, merge, quarantine };
constexpr auto names_of(Action /*unused*/) {
  return std::to_array<std::string_view>(
      {"write", "edit", "delete", "rollback", "confirm", "merge", "quarantine"});
}

// What a writer asks for.
struct Change {
  Action action = Action::write;
  UserName user;                              // For `write`.
  std::string name_space{kDefaultNamespace};  // For `write`.
  std::string key;                            // For `write`; may be empty.
  MemoryId id;                                // For all but `write`.
  Value value;                                // For `write`, `edit` and, if wanted, `merge`.
  std::int64_t to_version = 0;                // For `rollback`. 0 is the last live version.
  // If given, the change fails as `stale` unless the entry is at this version. 0 means no entry.
  std::optional<std::int64_t> expected_version;
  std::string session;
  std::string reason;
  std::string reason_code;             // Where the reason is in our words.
  std::vector<MemoryId> others;        // For `merge`: they are deleted.
  std::optional<Time> expires_at;      // Never later than the namespace allows.
  bool keep_both = false;              // A person's `write` leaves alone what it contradicts.
  Trust max_trust = Trust::confirmed;  // For a copy of something that had less.
  std::map<MemoryId, std::int64_t>
      expected_versions;  // The same as `expected_version`, for `others`.
};

inline constexpr std::size_t kMaxValueDepth = 64;
inline constexpr std::size_t kMaxMerged = 100;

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
  std::optional<Entry> entry;       // As it now stands. Never set for a blocked change.
  ApprovalId approval;              // Set if the change waits, or the user has rejected it.
  std::optional<Version> replaced;  // What a `write` that was applied took the place of.
};

}  // namespace seamline::memory
