#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transfer/services.h"
#include "transfer/snapshots.h"

namespace seamline::transfer {

// `changed_back` ends as it began, but was something else in between. The last two keep their
// value: `confirmed` is now trusted, and `adjusted` has another trust, key, recall or expiry.
enum class Difference : std::uint8_t {
  added,
  changed,
  removed,
  expired,
  changed_back,
  confirmed,
  adjusted
};
constexpr auto names_of(Difference /*unused*/) {
  return std::to_array<std::string_view>(
      {"added", "changed", "removed", "expired", "changed_back", "confirmed", "adjusted"});
}

// One write, from the audit log.
struct Step {
  Time changed_at;
  std::string action;
  std::string changed_by;
  std::string approved_by;
  std::string reason;
  bool by_user = false;  // The user made or approved it.
  bool overwrote = false;
  std::string conversation;
};

struct MemoryChange {
  MemoryId id;
  std::string name_space;
  std::string key;
  std::optional<memory::Entry> before;
  std::optional<memory::Entry> after;
  std::vector<Step> steps;  // Oldest first.
  Difference difference = Difference::changed;

  // Whether the user made or approved every step. Nobody need have done anything for it to expire.
  bool is_by_user() const;
};

struct Diff {
  Snapshot from;
  std::optional<Snapshot> to;  // Nothing for now.
  std::vector<MemoryChange> changes;
};

// `from` and `to` name snapshots as for find_snapshot, in either order. An empty `to` is now.
Result<Diff> compare(const Services& services, const UserName& user, std::string_view from,
                     std::string_view to);

json::Object to_json(const Diff& diff);

}  // namespace seamline::transfer
