#include "transfer/snapshots.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/fields.h"
#include "base/text.h"
#include "base/time_text.h"
#include "memory/encoding.h"
#include "transfer/snapshot_queries.h"
#include "transfer/staging.h"

namespace seamline::transfer {
namespace {

using Contents = std::map<MemoryId, std::string>;

std::string place_of(const queries::SnapshotRow& row) {
  return pack("snapshots", row.id, row.number, row.seq, row.taken_at);
}

std::string place_of(const queries::ItemRow& row) {
  return pack("snapshot_items", row.memory, row.first_in);
}

std::optional<std::string> open(const store::Codec& codec, const auto& row) {
  return codec.open(row.owner, place_of(row), row.sealed.body, row.sealed.anchor);
}

std::optional<Snapshot> unseal(const store::Codec& codec, const queries::SnapshotRow& row) {
  const auto bytes = open(codec, row);
  if (!bytes) return std::nullopt;
  Snapshot snapshot{.id = row.id, .number = row.number, .seq = row.seq, .taken_at = row.taken_at};
  FieldReader(*bytes).read(snapshot.user, snapshot.cause, snapshot.memories, snapshot.digest);
  return snapshot;
}

std::string encode_item(const memory::Entry& entry) {
  return pack(entry.position, entry.expires_at.value_or(Time::max()), memory::encode(entry));
}

memory::Entry decode_item(std::string_view bytes) {
  std::int64_t position = 0;
  Time expires_at;
  memory::Entry entry = memory::decode_entry(FieldReader(bytes).read(position, expires_at).next());
  entry.position = position;
  if (expires_at != Time::max()) entry.expires_at = expires_at;
  return entry;
}

std::string digest_of(const Contents& contents) {
  std::string digests;
  for (const auto& [id, bytes] : contents) digests += sha256(bytes).view();
  return to_hex(sha256(digests).view());
}

std::vector<memory::Entry> active_entries(const Services& services, store::Reader& reader,
                                          const UserName& user) {
  return services.memories.entries().list(
      reader, {.user = user, .status = memory::Status::active, .limit = INT64_MAX});
}

// Ends the items that no longer hold, and adds those that are new.
void store_changes(const store::Codec& codec, store::Transaction& transaction, const Owner& owner,
                   std::int64_t number, Contents contents) {
  std::vector<queries::ItemRow> ended;
  queries::each_item(transaction, owner, number, [&](queries::ItemRow row) {
    const auto same = contents.find(row.memory);
    if (same != contents.end() && open(codec, row) == same->second) {
      contents.erase(same);
    } else {
      ended.push_back(std::move(row));
    }
  });
  for (const queries::ItemRow& row : ended) queries::end_item(transaction, row, number - 1);
  for (const auto& [id, bytes] : contents) {
    queries::ItemRow row{owner, id, number};
    row.sealed = codec.seal(owner, place_of(row), bytes);
    queries::insert(transaction, row);
  }
}

tl::unexpected<Error> was_edited(std::string_view id) {
  return fail(
      ErrorKind::conflict,
      fmt::format("snapshot {} was edited in the database; use another", text::printable(id)),
      "edited");
}

}  // namespace

json::Object to_json(const Snapshot& snapshot) {
  return json::Object()
      .set("id", snapshot.id)
      .set("user", snapshot.user)
      .set("cause", snapshot.cause)
      .set("taken_at", snapshot.taken_at)
      .set("memories", snapshot.memories);
}

Snapshot take_snapshot(const Services& services, store::Transaction& transaction,
                       const UserName& user, SnapshotCause cause) {
  const store::Codec& codec = services.store.codec();
  const Owner owner = codec.owner_of(user);
  transaction.lock(owner);
  Contents contents;
  for (const memory::Entry& entry : active_entries(services, transaction, user)) {
    contents.emplace(entry.id, encode_item(entry));
  }
  Snapshot snapshot{.id = random_id("snp"),
                    .user = user,
                    .number = queries::last_snapshot_number(transaction, owner) + 1,
                    .seq = services.log.length(transaction, owner),
                    .taken_at = services.store.now(),
                    .cause = cause,
                    .memories = contents.size(),
                    .digest = digest_of(contents)};
  store_changes(codec, transaction, owner, snapshot.number, std::move(contents));
  queries::SnapshotRow row{snapshot.id, owner, snapshot.number, snapshot.seq, snapshot.taken_at};
  row.sealed =
      codec.seal(owner, place_of(row), pack(user, cause, snapshot.memories, snapshot.digest));
  queries::insert(transaction, row);
  return snapshot;
}

Result<Snapshot> take_snapshot(const Services& services, const UserName& user, SnapshotCause cause,
                               const std::stop_token& stop) {
  Snapshot snapshot;
  return stage_memories(services.store, services.log, user, stop,
                        [&](store::Transaction& staged) {
                          snapshot = take_snapshot(services, staged, user, cause);
                          return true;
                        })
      .map([&] { return std::move(snapshot); });
}

std::vector<Snapshot> list_snapshots(const Services& services, store::Reader& reader,
                                     const UserName& user, std::optional<std::int64_t> before,
                                     std::size_t limit) {
  const store::Codec& codec = services.store.codec();
  std::vector<Snapshot> snapshots;
  for (const auto& row : queries::snapshots(reader, codec.owner_of(user),
                                            before.value_or(INT64_MAX), Time::max(), limit)) {
    if (auto snapshot = unseal(codec, row)) snapshots.push_back(std::move(*snapshot));
  }
  return snapshots;
}

Result<Snapshot> find_snapshot(const Services& services, store::Reader& reader,
                               const UserName& user, std::string_view which) {
  const store::Codec& codec = services.store.codec();
  const Owner owner = codec.owner_of(user);
  std::optional<queries::SnapshotRow> row;
  if (auto time = which.empty() ? Time::max() : parse_time(which)) {
    if (!which.empty() && which == format_day(*time)) {
      *time += std::chrono::days(1) - std::chrono::milliseconds(1);
    }
    const auto rows = queries::snapshots(reader, owner, INT64_MAX, *time, 1);
    if (!rows.empty()) row = rows.front();
  } else {
    row = queries::snapshot_by_id(reader, owner, which);
  }
  if (!row) {
    return fail(ErrorKind::not_found,
                which.empty()
                    ? "this user has no snapshot yet; take one with `seamline snapshots take`"
                    : fmt::format("this user has no snapshot for {}; give an id from `seamline "
                                  "snapshots list`, or a date such as 2026-01-31",
                                  json::quote(text::shorten(which, 60))),
                "no_snapshot");
  }
  auto snapshot = unseal(codec, *row);
  if (!snapshot) return was_edited(row->id);
  return std::move(*snapshot);
}

Result<std::vector<memory::Entry>> memories_at(const Services& services, store::Reader& reader,
                                               const UserName& user,
                                               const std::optional<Snapshot>& snapshot) {
  std::vector<memory::Entry> entries;
  if (snapshot) {
    const store::Codec& codec = services.store.codec();
    Contents contents;
    queries::each_item(reader, codec.owner_of(user), snapshot->number,
                       [&](const queries::ItemRow& row) {
                         contents.emplace(row.memory, open(codec, row).value_or(""));
                       });
    if (digest_of(contents) != snapshot->digest) return was_edited(snapshot->id);
    for (const auto& [id, bytes] : contents) entries.push_back(decode_item(bytes));
  } else {
    entries = active_entries(services, reader, user);
  }
  std::ranges::sort(entries, {}, &memory::Entry::position);
  for (memory::Entry& entry : entries) entry = services.memories.reader().masked(std::move(entry));
  return entries;
}

void check_snapshots(const Services& services, audit::Report& report) {
  const auto check = [&](const auto& row, std::string_view kind, std::string_view id) {
    ++report.rows;
    if (open(services.store.codec(), row)) return;
    report.problems.push_back(fmt::format("{} {} was edited", kind, text::printable(id)));
  };
  services.store.database().read([&](store::Reader& reader) {
    for (const auto& row : queries::all_snapshots(reader)) check(row, "snapshot", row.id);
    queries::each_item_of_all(reader, [&](const queries::ItemRow& row) {
      check(row, "a snapshot's copy of memory", row.memory.str());
    });
  });
}

}  // namespace seamline::transfer
