#include "upkeep/erasure.h"

#include <array>

#include <thread>
#include "base/text.h"
#include "store/user_keys.h"
#include "transfer/snapshot_queries.h"
#include "upkeep/queries.h"
#include "upkeep/retention.h"

namespace seamline::upkeep {
namespace {

struct Copy {
  std::string_view place;
  std::string_view note;
};

constexpr auto kOutOfReach = std::to_array<Copy>({
    {"backups", "Backups and copies of the data folder or the database made before now."},
    {"exports", "Files that were exported, and files that were imported."},
    {"providers",
     "What the model's provider, and any embeddings or extraction endpoint, has kept."},
    {"clients", "The histories that applications keep. One that is sent again is stored again."},
    {"webhook", "What the webhook's receiver was sent."},
    {"disk", "Blocks that the file system or the drive has freed and not yet overwritten."},
    {"processes", "Caches in a running server's memory, until they are dropped or it restarts."},
});
constexpr Copy kPostgres{"postgresql",
                         "PostgreSQL's write-ahead log, its archives and its replicas' files."};

std::string without_name(std::string_view reason, const UserName& user) {
  const std::string& name = user.str();
  const std::string lower = text::lower(reason);
  const std::string wanted = text::lower(name);
  std::string kept;
  for (std::size_t at = 0; at < reason.size();) {
    const bool is_name = lower.compare(at, name.size(), wanted) == 0 &&
                         text::is_word_boundary(reason, at) &&
                         text::is_word_boundary(reason, at + name.size());
    kept += is_name ? "[erased]" : reason.substr(at, 1);
    at += is_name ? name.size() : 1;
  }
  return kept;
}

// Purging is costly, so nobody may ask for it in a loop.
bool was_just_erased(guard::Core& core, store::Reader& reader, const Owner& owner) {
  const audit::Query erasures{.subject = owner.str(),
                              .since = core.store().now() - std::chrono::hours(1)};
  return !core.log().list(reader, erasures).empty();
}

// Removes most of a user's data in short writes, between which others may write. Each leaves a
// store that verifies. Returns how many rows went from each table.
std::map<std::string, std::size_t> remove_bulk(guard::Core& core, const UserName& user) {
  constexpr std::size_t kPerWrite = 25;
  store::Database& database = core.store().database();
  const Owner owner = core.store().codec().owner_of(user);
  auto removed = remove_conversations_of(core, user);
  const auto remove_from = [&](const char* table, const auto& remove) {
    const auto start = std::chrono::steady_clock::now();
    const std::size_t rows = database.write([&](store::Transaction& transaction) {
      transaction.lock(owner);
      return remove(transaction);
    });
    if (rows == 0) return false;
    removed[table] += rows;
    // Leaves the write lock free for three quarters of the time.
    std::this_thread::sleep_for(3 * (std::chrono::steady_clock::now() - start));
    return true;
  };
  const auto some_items = [&](store::Transaction& transaction) {
    return transfer::queries::remove_items(transaction, owner, kPerWrite);
  };
  const auto some_memories = [&](store::Transaction& transaction) {
    const auto entries =
        core.memories().entries().list(transaction, {.user = user, .limit = kPerWrite});
    for (const memory::Entry& entry : entries) core.memories().discard(transaction, entry);
    return entries.size();
  };
  remove_from("snapshots", [&](store::Transaction& transaction) {
    return transfer::queries::remove_snapshots(transaction, owner);
  });
  while (remove_from("snapshot_items", some_items)) {
  }
  while (remove_from("memories", some_memories)) {
  }
  return removed;
}

// It outlives the user's text, so it goes to the system's chain and holds none.
audit::Event record_of(access::Principal by, const UserName& user, const Owner& owner,
                       std::string_view reason, const Erasure& erasure) {
  const bool is_own = by.user == user;
  by.user = {};
  return {.action = "user.erase",
          .outcome = "erased",
          .changed_by = by.label(),
          .reason = is_own ? "at the user's own request" : without_name(reason, user),
          .details = json::Object().set("chain", owner).set("events", erasure.events)};
}

}  // namespace

Result<Erasure> erase_user(guard::Core& core, const access::Principal& by, const UserName& user,
                           std::string_view reason) {
  if (auto checked = check_name("a user's name", user.str()); !checked)
    return fail(checked.error());
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  store::Database& database = core.store().database();
  const Owner owner = core.store().codec().owner_of(user);
  const auto is_too_soon = [&](store::Reader& reader) {
    return was_just_erased(core, reader, owner);
  };
  if (by.role != access::Role::admin && database.read(is_too_soon)) {
    return fail(ErrorKind::over_quota,
                "this user was erased less than an hour ago; try later, or ask an admin");
  }
  const auto bulk = remove_bulk(core, user);
  auto erasure = database.write([&](store::Transaction& transaction) -> Result<Erasure> {
    transaction.lock(owner);
    transaction.lock(core.store().codec().owner_of({}));
    Erasure done{queries::remove_rows_of(transaction, owner)};
    for (const auto& [table, count] : bulk) done.rows[table] += count;
    if (done.rows.empty() && core.log().length(transaction, owner) == 0) {
      return fail(ErrorKind::not_found,
                  "nothing is stored for a user of that name; names are compared exactly");
    }
    done.events = core.log().erase(transaction, user);
    core.log().append(transaction, record_of(by, user, owner, reason, done));
    return done;
  });
  if (!erasure) return erasure;
  erasure->is_remote = database.is_remote();
  // The rows are gone whatever happens now, and the caller must hear so.
  try {
    // Without its key, what a row has left behind can't be read.
    const bool is_encrypted = core.store().user_keys().encrypts_all();
    if (const auto purged = is_encrypted ? database.purge_keys() : database.purge(); !purged)
      erasure->purge_failure = purged.error().message;
  } catch (const std::runtime_error& error) {
    erasure->purge_failure = error.what();
  }
  return erasure;
}

json::Object to_json(const Erasure& erasure) {
  json::Object rows;
  for (const auto& [table, count] : erasure.rows) rows.set(table, count);
  json::Array copies;
  const auto add = [&](const Copy& copy) {
    copies.add(json::Object().set("place", copy.place).set("note", copy.note));
  };
  if (!erasure.purge_failure.empty()) {
    add({"database", "The database's own files, until an admin erases this user again: " +
                         erasure.purge_failure});
  }
  if (erasure.is_remote) add(kPostgres);
  for (const Copy& copy : kOutOfReach) add(copy);
  return json::Object()
      .set("status", "erased")
      .set("rows", rows)
      .set("events", erasure.events)
      .set("purged", erasure.purge_failure.empty())
      .set("not_reached", copies);
}

}  // namespace seamline::upkeep
