#include "memory/entries.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/fields.h"
#include "base/text.h"
#include "memory/encoding.h"
#include "memory/queries.h"

namespace seamline::memory {
namespace {

std::string place_of(const queries::EntryRow& row) {
  return pack("memories", row.id, row.namespace_hash, row.key_hash, row.value_hash, row.status,
              row.expires_at);
}

std::string place_of(const queries::VersionRow& row) {
  return pack("memory_versions", row.memory, row.version);
}

std::optional<Entry> unseal(const store::Codec& codec, const queries::EntryRow& row) {
  const auto bytes = codec.open(row.owner, place_of(row), row.sealed.body, row.sealed.anchor);
  if (!bytes) return std::nullopt;
  Entry entry = decode_entry(*bytes);
  entry.position = row.position;
  if (row.expires_at != queries::kNever) entry.expires_at = row.expires_at;
  return entry;
}

std::optional<Version> unseal(const store::Codec& codec, const queries::VersionRow& row) {
  const auto bytes = codec.open(row.owner, place_of(row), row.sealed.body, row.sealed.anchor);
  if (!bytes) return std::nullopt;
  return decode_version(*bytes);
}

void check_versions(store::Reader& reader, const store::Codec& codec, const Entry& entry,
                    audit::Verifier& verifier) {
  const std::int64_t last = entry.latest.number - 1;
  const std::int64_t expected = last - entry.folded.versions;
  std::int64_t found = 0;
  queries::each_version(reader, entry.id, 1, last, [&](const queries::VersionRow& row) {
    ++found;
    if (unseal(codec, row)) {
      verifier.intact();
    } else {
      verifier.edited({}, fmt::format("memory {}, version {}", entry.id.str(), row.version));
    }
  });
  if (found < expected) {
    verifier.problem(fmt::format("memory {} has lost {} of its {} earlier versions", entry.id.str(),
                                 expected - found, expected));
  }
}

void add_to_summary(Folded& folded, const Version& version) {
  constexpr std::size_t kValueChars = 200;
  const bool is_first = folded.versions++ == 0;
  if (is_first || version.changed_at < folded.first_changed_at) {
    folded.first_changed_at = version.changed_at;
    folded.first_value = text::shorten(version.value.bytes, kValueChars);
  }
  if (is_first || version.changed_at >= folded.last_changed_at) {
    folded.last_changed_at = version.changed_at;
    folded.last_value = text::shorten(version.value.bytes, kValueChars);
  }
}

}  // namespace

std::string Entries::namespace_hash(const UserName& user, std::string_view name_space) const {
  return store_.keys().lookup_hash(pack("memory namespace", user, fold_name(name_space)));
}

std::string Entries::key_hash(const Entry& entry) const {
  if (entry.key.empty()) return value_hash(entry);
  return store_.keys().lookup_hash(
      pack("memory key", entry.user, fold_name(entry.name_space), fold_name(entry.key)));
}

std::string Entries::value_hash(const Entry& entry) const {
  return store_.keys().lookup_hash(pack("memory value", entry.user, fold_name(entry.name_space),
                                        entry.latest.value.canonical()));
}

std::optional<Entry> Entries::open(store::Reader& reader,
                                   const std::optional<queries::EntryRow>& row,
                                   const std::function<bool(const Entry&)>& wanted) const {
  if (!row) return std::nullopt;
  auto entry = unseal(store_.codec(), *row);
  if (!entry) return std::nullopt;
  if (entry->is_active() && row->expires_at <= store_.now()) entry->latest.status = Status::expired;
  if (wanted && !wanted(*entry)) return std::nullopt;
  if (log_.latest_state(reader, row->id.str()) != row->sealed.anchor) return std::nullopt;
  return entry;
}

std::optional<Entry> Entries::find(store::Reader& reader, const MemoryId& id) const {
  return open(reader, queries::entry_by_id(reader, id));
}

std::optional<Entry> Entries::find_active(store::Reader& reader, const UserName& user,
                                          const MemoryId& id) const {
  auto entry = find(reader, id);
  return entry && entry->is_active() && entry->user == user ? std::move(entry) : std::nullopt;
}

std::optional<Entry> Entries::find_match(store::Reader& reader, const Entry& wanted) const {
  const std::string hash = key_hash(wanted);
  auto match = open(reader, queries::newest_with_key(reader, hash));
  if (!wanted.key.empty() || (match && match->is_active())) return match;
  // A keyed entry's value, proposed again without its key, is no new memory.
  auto same = open(reader, queries::active_with_value(reader, hash, store_.now()));
  return same ? same : match;
}

std::vector<Entry> Entries::list(store::Reader& reader, const EntryQuery& query) const {
  const Owner owner = query.user ? store_.codec().owner_of(*query.user) : Owner();
  const std::string name_space =
      query.name_space.empty() ? "" : namespace_hash(query.user.value(), query.name_space);
  std::vector<Entry> entries;
  EntryQuery page = query;
  // Edited and unwanted rows are skipped, so a page may need more than one query.
  constexpr std::size_t kFilteredPage = 256;
  if (query.wanted) page.limit = std::max(page.limit, kFilteredPage);
  for (std::size_t rows = page.limit; rows == page.limit && entries.size() < query.limit;) {
    rows = 0;
    queries::each_entry(reader, owner, name_space, EntryQuery(page), store_.now(),
                        [&](const queries::EntryRow& row) {
                          ++rows;
                          page.before = row.position;
                          if (entries.size() == query.limit) return;
                          if (auto entry = open(reader, row, query.wanted))
                            entries.push_back(std::move(*entry));
                        });
  }
  return entries;
}

std::optional<Version> Entries::version(store::Reader& reader, const Entry& entry,
                                        std::int64_t number) const {
  if (number > entry.latest.number) return std::nullopt;
  if (number == entry.latest.number) return entry.latest;
  std::optional<Version> found;
  queries::each_version(reader, entry.id, number, number, [&](const queries::VersionRow& row) {
    found = unseal(store_.codec(), row);
  });
  return found;
}

std::vector<Version> Entries::history(store::Reader& reader, const Entry& entry) const {
  std::vector<Version> versions;
  queries::each_version(reader, entry.id, 1, entry.latest.number - 1,
                        [&](const queries::VersionRow& row) {
                          if (auto version = unseal(store_.codec(), row))
                            versions.push_back(std::move(*version));
                        });
  // It is the entry that expires: its last version deleted nothing.
  versions.emplace_back(entry.latest).status = stored_status(entry.latest);
  return versions;
}

std::size_t Entries::count(store::Reader& reader, const UserName& user) const {
  const std::int64_t count = queries::entry_count(reader, store_.codec().owner_of(user));
  return static_cast<std::size_t>(std::max<std::int64_t>(count, 0));
}

std::size_t Entries::count_expired(store::Reader& reader, const UserName& user) const {
  return static_cast<std::size_t>(
      queries::expired_count(reader, store_.codec().owner_of(user), store_.now()));
}

void Entries::fold(store::Transaction& transaction, Entry& next, std::size_t kept) const {
  const std::int64_t last = next.latest.number - static_cast<std::int64_t>(kept);
  if (last < 1) return;
  std::vector<std::int64_t> numbers;
  queries::each_version(transaction, next.id, 1, last, [&](const queries::VersionRow& row) {
    // An edited row stays, as evidence.
    const auto version = unseal(store_.codec(), row);
    if (!version || row.version == next.last_confirmed) return;
    add_to_summary(next.folded, *version);
    numbers.push_back(row.version);
  });
  for (const std::int64_t number : numbers) queries::delete_version(transaction, next.id, number);
}

std::string Entries::save(store::Transaction& transaction, const std::optional<Entry>& current,
                          const Entry& next) const {
  const store::Codec& codec = store_.codec();
  const Owner owner = codec.owner_of(next.user);
  if (current && current->latest.number != next.latest.number) {
    queries::VersionRow past{current->id, current->latest.number, owner};
    past.sealed = codec.seal(owner, place_of(past), encode(current->latest));
    queries::save(transaction, past);
  }
  queries::EntryRow row{.id = next.id,
                        .owner = owner,
                        .namespace_hash = namespace_hash(next.user, next.name_space),
                        .key_hash = key_hash(next),
                        .value_hash = value_hash(next),
                        .status = std::string(name_of(stored_status(next.latest))),
                        .expires_at = next.expires_at.value_or(queries::kNever)};
  row.sealed = codec.seal(owner, place_of(row), encode(next));
  queries::save(transaction, row);

  const bool counted = current && !current->is_deleted();
  if (counted == next.is_deleted()) {
    queries::add_to_entry_count(transaction, owner, counted ? -1 : 1);
  }
  return row.sealed.anchor;
}

void Entries::remove(store::Transaction& transaction, const Entry& entry) const {
  const Owner owner = store_.codec().owner_of(entry.user);
  queries::delete_entry(transaction, owner, entry.id);
  if (!entry.is_deleted()) queries::add_to_entry_count(transaction, owner, -1);
}

void Entries::check(store::Reader& reader, audit::Verifier& verifier) const {
  queries::each_entry(reader, {}, {}, {.limit = INT64_MAX}, store_.now(),
                      [&](const queries::EntryRow& row) {
                        if (const auto entry = unseal(store_.codec(), row)) {
                          verifier.intact(row.id.str(), row.sealed.anchor);
                          check_versions(reader, store_.codec(), *entry, verifier);
                        } else {
                          verifier.edited(row.id.str(), "memory " + row.id.str());
                        }
                      });
}

}  // namespace seamline::memory
