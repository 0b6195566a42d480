#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/ids.h"
#include "base/json_writer.h"
#include "memory/value.h"
#include "policy/origin.h"

namespace seamline::memory {

inline constexpr std::string_view kDefaultNamespace = "user_preference";
inline constexpr std::string_view kGuestNamespace = "temp";

// `expired` is never stored: an active entry reads so once its time has passed.
enum class Status : std::uint8_t { active, deleted, expired, quarantined };
constexpr auto names_of(Status /*unused*/) {
  return std::to_array<std::string_view>({"active", "deleted", "expired", "quarantined"});
}

// Lowest first.
enum class Trust : std::uint8_t {
  low,          // From a conversation with override phrases.
  tainted,      // Written with untrusted content in view, or in a session that nobody saw.
  unconfirmed,  // Neither vouches nor taints.
  confirmed,    // A person wrote, approved or confirmed it. Only this has authority.
};
constexpr auto names_of(Trust /*unused*/) {
  return std::to_array<std::string_view>({"low", "tainted", "unconfirmed", "confirmed"});
}

enum class ChangedBy : std::uint8_t {
  user_init,
  user_edit,
  user_delete,
  user_confirm,
  user_merge,
  model_propose,
  system_rollback,
  system_upkeep,
};
constexpr auto names_of(ChangedBy /*unused*/) {
  return std::to_array<std::string_view>({"user_init", "user_edit", "user_delete", "user_confirm",
                                          "user_merge", "model_propose", "system_rollback",
                                          "system_upkeep"});
}

// Never changes once it is written.
struct Version {
  std::int64_t number = 0;
  Value value;  // A deletion keeps the value that it deleted.
  Status status = Status::active;
  policy::Origin origin;
  Trust trust = Trust::low;
  std::string trust_reason;  // Why it is low or tainted.
  ChangedBy changed_by = ChangedBy::model_propose;
  Time changed_at;
  std::string reason;
  std::string reason_code;  // Such as "merged", where the reason is in our words.
  std::string proposed_by;
  std::string session;
  std::string approved_by;
  // Where the gateway saw it said. Both are empty if it didn't.
  ConversationId conversation;
  std::vector<std::string> turns;
};

// What is left of the versions that are no longer kept.
struct Folded {
  std::int64_t versions = 0;
  Time first_changed_at;
  Time last_changed_at;
  std::string first_value;  // Both are cut short.
  std::string last_value;
};

struct Entry {
  MemoryId id;
  std::int64_t position = 0;  // For paging.
  UserName user;
  std::string name_space;  // This and the key are spelled as they were first written.
  std::string key;         // Empty if it has none.
  Time created_at;
  std::optional<Time> expires_at;
  Version latest;
  bool always_recalled = false;
  std::int64_t last_confirmed = 0;  // The number of that version, which never folds.
  Folded folded;

  bool is_active() const { return latest.status == Status::active; }
  bool is_deleted() const { return latest.status == Status::deleted; }
  bool is_quarantined() const { return latest.status == Status::quarantined; }
};

struct EntryWithHistory {
  Entry entry;
  std::vector<Version> history;  // Oldest first, up to the latest. Edited versions are left out.
};

json::Object to_json(const Entry& entry);
json::Object to_json(const EntryWithHistory& full);

}  // namespace seamline::memory
