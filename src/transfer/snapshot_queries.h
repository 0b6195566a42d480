#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/codec.h"
#include "store/database.h"

namespace seamline::transfer::queries {

struct SnapshotRow {
  std::string id;
  Owner owner;
  std::int64_t number = 0;
  std::int64_t seq = 0;
  Time taken_at;
  store::Sealed sealed;
};

void insert(store::Transaction& transaction, const SnapshotRow& row);
std::int64_t last_snapshot_number(store::Reader& reader, const Owner& owner);
std::optional<SnapshotRow> snapshot_by_id(store::Reader& reader, const Owner& owner,
                                          std::string_view id);
// Those below a number and not after a time, newest first.
std::vector<SnapshotRow> snapshots(store::Reader& reader, const Owner& owner, std::int64_t before,
                                   Time latest, std::size_t limit);
std::vector<SnapshotRow> all_snapshots(store::Reader& reader);

struct ItemRow {
  Owner owner;
  MemoryId memory;
  std::int64_t first_in = 0;
  store::Sealed sealed;
};

// The item is in every later snapshot too, until it is ended.
void insert(store::Transaction& transaction, const ItemRow& row);
void end_item(store::Transaction& transaction, const ItemRow& row, std::int64_t last_in);
void each_item(store::Reader& reader, const Owner& owner, std::int64_t snapshot_number,
               const std::function<void(ItemRow)>& visit);
void each_item_of_all(store::Reader& reader, const std::function<void(ItemRow)>& visit);

// Whose memories have changed since their last snapshot, which was before `day`.
std::vector<Owner> owners_due_a_snapshot(store::Reader& reader, Time day);
// Who has a snapshot from before `cutoff` that isn't their newest.
std::vector<Owner> owners_of_old_snapshots(store::Reader& reader, Time cutoff);
std::size_t remove_old_snapshots(store::Transaction& transaction, const Owner& owner, Time cutoff);

std::size_t remove_snapshots(store::Transaction& transaction, const Owner& owner);
// The items of so many memories.
std::size_t remove_items(store::Transaction& transaction, const Owner& owner, std::size_t memories);

}  // namespace seamline::transfer::queries
