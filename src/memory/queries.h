#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/entries.h"
#include "store/codec.h"
#include "store/database.h"

namespace seamline::memory::queries {

inline constexpr Time kNever = Time::max();

struct EntryRow {
  std::int64_t position = 0;
  MemoryId id;
  Owner owner;
  std::string namespace_hash;
  std::string key_hash;
  std::string value_hash;
  std::string status;
  Time expires_at = kNever;
  store::Sealed sealed;
};

void save(store::Transaction& transaction, const EntryRow& row);
std::optional<EntryRow> entry_by_id(store::Reader& reader, const MemoryId& id);
std::optional<EntryRow> newest_with_key(store::Reader& reader, std::string_view key_hash);
std::optional<EntryRow> active_with_value(store::Reader& reader, std::string_view value_hash,
                                          Time now);
// Newest first. An empty owner or hash matches all.
void each_entry(store::Reader& reader, const Owner& owner, std::string_view namespace_hash,
                const EntryQuery& query, Time now,
                const std::function<void(const EntryRow&)>& visit);

struct VersionRow {
  MemoryId memory;
  std::int64_t version = 0;
  Owner owner;
  store::Sealed sealed;
};

void save(store::Transaction& transaction, const VersionRow& row);
// From `first` to `last`, both included.
void each_version(store::Reader& reader, const MemoryId& memory, std::int64_t first,
                  std::int64_t last, const std::function<void(const VersionRow&)>& visit);
void delete_version(store::Transaction& transaction, const MemoryId& memory, std::int64_t version);
// With its versions.
void delete_entry(store::Transaction& transaction, const Owner& owner, const MemoryId& id);

std::int64_t expired_count(store::Reader& reader, const Owner& owner, Time now);
std::int64_t entry_count(store::Reader& reader, const Owner& owner);
void add_to_entry_count(store::Transaction& transaction, const Owner& owner, int difference);

void add_claim(store::Transaction& transaction, const Owner& owner, std::string_view slot,
               const MemoryId& memory);
void remove_claim(store::Transaction& transaction, const Owner& owner, std::string_view slot,
                  const MemoryId& memory);
std::vector<MemoryId> with_claim(store::Reader& reader, const Owner& owner, std::string_view slot,
                                 std::size_t limit);

}  // namespace seamline::memory::queries
