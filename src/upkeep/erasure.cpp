#include "upkeep/erasure.h"

#include <algorithm>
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
bool was_just_erased(const Services& services, store::Reader& reader, const Owner& owner) {
  const audit::Query erasures{.subject = owner.str(),
                              .since = services.store.now() - std::chrono::hours(1)};
  return !services.log.list(reader, erasures).empty();
}

// Removes most of a user's data in short writes, between which others may write. Each leaves a
// store that verifies.
void remove_bulk(const Services& services, const UserName& user, const std::string& by) {
  constexpr std::size_t kPerWrite = 25;
  store::Database& database = services.store.database();
  const Owner owner = services.store.codec().owner_of(user);
  const auto until_none_is_left = [&](const auto& remove_some) {
    const auto write = [&](store::Transaction& transaction) {
      transaction.lock(owner);
      return remove_some(transaction);
    };
    using Clock = std::chrono::steady_clock;
    for (auto start = Clock::now(); database.write(write) > 0; start = Clock::now()) {
      // Leaves the write lock free for three quarters of the time.
      std::this_thread::sleep_for(3 * (Clock::now() - start));
    }
  };
  remove_conversations_of(services, user);
  until_none_is_left([&](store::Transaction& transaction) {
    // A snapshot that was taken meanwhile must not outlive its items.
    return transfer::queries::remove_snapshots(transaction, owner) +
           transfer::queries::remove_items(transaction, owner, kPerWrite);
  });
  until_none_is_left([&](store::Transaction& transaction) {
    const auto entries =
        services.memories.entries().list(transaction, {.user = user, .limit = kPerWrite});
    for (const memory::Entry& entry : entries) {
      services.memories.discard(transaction, entry, by, "the user is being erased");
    }
    return entries.size();
  });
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

Result<Erasure> erase_user(const Services& services, const access::Principal& by,
                           const UserName& user, std::string_view reason) {
  if (auto checked = check_name("a user's name", user.str()); !checked)
    return fail(checked.error());
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  store::Database& database = services.store.database();
  const Owner owner = services.store.codec().owner_of(user);
  const auto is_too_soon = [&](store::Reader& reader) {
    return was_just_erased(services, reader, owner);
  };
  if (by.role != access::Role::admin && database.read(is_too_soon)) {
    return fail(ErrorKind::over_quota,
                "this user was erased less than an hour ago; try later, or ask an admin");
  }
  const auto before = database.read([&](store::Reader& reader) {
    return std::pair(queries::count_rows_of(reader, owner), services.log.length(reader, owner));
  });
  if (before.first.empty() && before.second == 0) {
    return fail(ErrorKind::not_found,
                "nothing is stored for a user of that name; names are compared exactly");
  }
  remove_bulk(services, user, by.label());
  Erasure erasure = database.write([&](store::Transaction& transaction) {
    transaction.lock(owner);
    transaction.lock(services.store.codec().owner_of({}));
    queries::remove_rows_of(transaction, owner);
    const auto own_events =
        static_cast<std::size_t>(services.log.length(transaction, owner) - before.second);
    const std::size_t emptied = services.log.erase(transaction, user);
    Erasure done{before.first};
    done.events = emptied - std::min(emptied, own_events);
    services.log.append(transaction, record_of(by, user, owner, reason, done));
    return done;
  });
  erasure.is_remote = database.is_remote();
  // The rows are gone whatever happens now, and the caller must hear so.
  try {
    // Without its key, what a row has left behind can't be read.
    const bool is_encrypted = services.store.user_keys().encrypts_all();
    if (const auto purged = is_encrypted ? database.purge_keys() : database.purge(); !purged)
      erasure.purge_failure = purged.error().message;
  } catch (const std::runtime_error& error) {
    erasure.purge_failure = error.what();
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
