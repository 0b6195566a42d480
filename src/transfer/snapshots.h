#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "transfer/services.h"

// Copies of a user's active memories. Snapshots share what didn't change between them, so they
// grow with the changes and not with the days. Nothing here checks who is asking.
namespace seamline::transfer {

enum class SnapshotCause : std::uint8_t { daily, manual, import };
constexpr auto names_of(SnapshotCause /*unused*/) {
  return std::to_array<std::string_view>({"daily", "manual", "import"});
}

struct Snapshot {
  std::string id;
  UserName user;
  std::int64_t number = 0;
  std::int64_t seq = 0;  // How long the user's audit chain was.
  Time taken_at;
  SnapshotCause cause = SnapshotCause::manual;
  std::size_t memories = 0;
  std::string digest;  // Of its contents.
};

json::Object to_json(const Snapshot& snapshot);

Snapshot take_snapshot(const Services& services, store::Transaction& transaction,
                       const UserName& user, SnapshotCause cause);
// The same as a write of its own, which holds up nobody.
Result<Snapshot> take_snapshot(const Services& services, const UserName& user, SnapshotCause cause,
                               const std::stop_token& stop);

// Newest first, below the number `before`. Those that were edited are left out.
std::vector<Snapshot> list_snapshots(const Services& services, store::Reader& reader,
                                     const UserName& user, std::optional<std::int64_t> before,
                                     std::size_t limit);
// `which` is an id, or a time or a date for the last one taken by then, or empty for the newest.
Result<Snapshot> find_snapshot(const Services& services, store::Reader& reader,
                               const UserName& user, std::string_view which);

// The user's active memories, in a snapshot or else now: oldest first, with secrets masked. Fails
// if the snapshot was edited.
Result<std::vector<memory::Entry>> memories_at(const Services& services, store::Reader& reader,
                                               const UserName& user,
                                               const std::optional<Snapshot>& snapshot);

// Adds every user's snapshot rows to the report.
void check_snapshots(const Services& services, audit::Report& report);

}  // namespace seamline::transfer
