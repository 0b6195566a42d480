#include "transfer/staging.h"

#include "audit/queries.h"
#include "base/fields.h"
#include "store/queries.h"
#include "store/staged_write.h"
#include "store/user_keys.h"
#include "transfer/snapshot_queries.h"

namespace seamline::transfer {
namespace {

constexpr int kStagingAttempts = 3;

void copy_memories(store::Reader& reader, store::StagedWrite& staged) {
  for (const std::string_view table :
       {"memories", "memory_versions", "memory_counts", "memory_claims", "memory_index_states",
        "snapshots", "snapshot_items", "alerts", "user_keys", "store_settings"}) {
    staged.copy_from(reader, table);
  }
  staged.copy_from(reader, "approvals", "kind = 'memory'");
  staged.copy_from(reader, "audit_log", "state <> '' OR subject = owner");
}

// What a staged write relies on that the log doesn't show.
std::string unlogged_state(store::Store& store, store::Reader& reader, const Owner& owner) {
  return pack(queries::last_snapshot_number(reader, owner),
              store::queries::newest_user_key(reader, owner), store.user_keys().encrypts_all());
}

}  // namespace

Result<> stage_memories(store::Store& store, const audit::Log& log, const UserName& user,
                        const std::stop_token& stop,
                        const std::function<bool(store::Transaction&)>& work) try {
  store::Database& database = store.database();
  const Owner owner = store.codec().owner_of(user);
  for (int attempt = 0; attempt < kStagingAttempts; ++attempt) {
    store::StagedWrite staged(owner, stop);
    audit::Head copied;
    const std::string state = database.read([&](store::Reader& reader) {
      copy_memories(reader, staged);
      copied = audit::queries::head(reader, owner);
      return unlogged_state(store, reader, owner);
    });
    if (!database.stage(staged, work)) return {};
    const bool is_applied = database.write([&](store::Transaction& transaction) {
      transaction.lock(owner);
      audit::Head seen = copied;
      if (!log.is_quiet_since(transaction, owner, {"memory.", "approval."}, seen) ||
          unlogged_state(store, transaction, owner) != state) {
        return false;
      }
      staged.apply(transaction);
      return true;
    });
    if (is_applied) return {};
  }
  return fail(ErrorKind::conflict, "the user's memories kept changing meanwhile; try again",
              "stale");
} catch (const store::Abandoned&) {
  return fail(ErrorKind::unavailable, "the work was stopped, and nothing was changed", "abandoned");
}

}  // namespace seamline::transfer
