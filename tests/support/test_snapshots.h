#pragma once

#include "support/test_core.h"
#include "transfer/diff.h"

namespace seamline::transfer {

struct Snapshots : TestCore {
  std::string take() const {
    return transact([&](store::Transaction& transaction) {
      return take_snapshot(services, transaction, kAnn.user, SnapshotCause::manual).id;
    });
  }
  std::vector<Snapshot> list(const UserName& user = kAnn.user) const {
    return read(
        [&](store::Reader& reader) { return list_snapshots(services, reader, user, {}, 100); });
  }
  std::int64_t items() const {
    return read([](store::Reader& reader) {
      return reader.integer("SELECT count(*) FROM snapshot_items", {});
    });
  }
  // "changed city", with "!" if it isn't the user's doing.
  std::vector<std::string> changes(std::string_view from, std::string_view to = "") const {
    std::vector<std::string> found;
    const Diff diff = compare(services, kAnn.user, from, to).value();
    for (const MemoryChange& change : diff.changes) {
      found.push_back(std::string(name_of(change.difference)) + ' ' + change.key +
                      (change.is_by_user() ? "" : "!"));
    }
    return found;
  }
};

}  // namespace seamline::transfer
