#include "memory/queries.h"

#include <fmt/core.h>

namespace seamline::memory::queries {
namespace {

void select_entries(store::Reader& reader, std::string_view clauses, store::Parameters parameters,
                    const std::function<void(const EntryRow&)>& visit) {
  reader.query(
      "SELECT position, id, owner, namespace_hash, key_hash, value_hash, status, expires_at, body, "
      "anchor FROM memories " +
          std::string(clauses),
      parameters, [&](const store::Row& row) {
        const auto text = [&](int column) { return std::string(row.bytes(column)); };
        visit({row.integer(0), MemoryId(row.bytes(1)), Owner(row.bytes(2)), text(3), text(4),
               text(5), text(6), from_millis(row.integer(7)), store::Sealed{text(8), text(9)}});
      });
}

std::optional<EntryRow> select_entry(store::Reader& reader, std::string_view clauses,
                                     store::Parameters parameters) {
  std::optional<EntryRow> found;
  select_entries(reader, clauses, parameters, [&](const EntryRow& row) { found = row; });
  return found;
}

// Only a filter that is given names its column, so that the planner picks the right index.
std::string_view column_if(std::string_view value, std::string_view column) {
  return value.empty() ? "''" : column;
}

}  // namespace

void save(store::Transaction& transaction, const EntryRow& row) {
  transaction.execute(
      "INSERT INTO memories (id, owner, namespace_hash, key_hash, value_hash, status, expires_at, "
      "body, anchor) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT (id) DO UPDATE "
      "SET key_hash = $4, value_hash = $5, status = $6, expires_at = $7, body = $8, anchor = $9",
      {row.id, row.owner, row.namespace_hash, row.key_hash, row.value_hash, row.status,
       row.expires_at, store::Blob{row.sealed.body}, row.sealed.anchor});
}

std::optional<EntryRow> entry_by_id(store::Reader& reader, const MemoryId& id) {
  return select_entry(reader, "WHERE id = $1", {id});
}

std::optional<EntryRow> newest_with_key(store::Reader& reader, std::string_view key_hash) {
  return select_entry(reader, "WHERE key_hash = $1 ORDER BY position DESC LIMIT 1", {key_hash});
}

std::optional<EntryRow> active_with_value(store::Reader& reader, std::string_view value_hash,
                                          Time now) {
  return select_entry(reader,
                      "WHERE value_hash = $1 AND status = 'active' AND expires_at > $2 LIMIT 1",
                      {value_hash, now});
}

void each_entry(store::Reader& reader, const Owner& owner, std::string_view namespace_hash,
                const EntryQuery& query, Time now,
                const std::function<void(const EntryRow&)>& visit) {
  const std::string_view status = query.status ? name_of(*query.status) : "";
  select_entries(
      reader,
      fmt::format("WHERE {} = $1 AND {} = $2 AND $3 IN ('', CASE WHEN status = 'active' AND "
                  "expires_at <= $4 THEN 'expired' ELSE status END) AND position < $5 "
                  "ORDER BY position DESC LIMIT $6",
                  column_if(owner.str(), "owner"), column_if(namespace_hash, "namespace_hash")),
      {owner, namespace_hash, status, now, query.before.value_or(INT64_MAX), query.limit}, visit);
}

void save(store::Transaction& transaction, const VersionRow& row) {
  transaction.execute(
      "INSERT INTO memory_versions (memory, version, owner, body, anchor) "
      "VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (memory, version) DO UPDATE SET owner = $3, body = $4, anchor = $5",
      {row.memory, row.version, row.owner, store::Blob{row.sealed.body}, row.sealed.anchor});
}

void each_version(store::Reader& reader, const MemoryId& memory, std::int64_t first,
                  std::int64_t last, const std::function<void(const VersionRow&)>& visit) {
  reader.query(
      "SELECT version, owner, body, anchor FROM memory_versions "
      "WHERE memory = $1 AND version BETWEEN $2 AND $3 ORDER BY version",
      {memory, first, last}, [&](const store::Row& row) {
        visit({memory, row.integer(0), Owner(row.bytes(1)),
               store::Sealed{std::string(row.bytes(2)), std::string(row.bytes(3))}});
      });
}

void delete_version(store::Transaction& transaction, const MemoryId& memory, std::int64_t version) {
  transaction.execute("DELETE FROM memory_versions WHERE memory = $1 AND version = $2",
                      {memory, version});
}

void delete_entry(store::Transaction& transaction, const Owner& owner, const MemoryId& id) {
  transaction.enqueue("DELETE FROM memory_versions WHERE memory = $1 AND owner = $2", {id, owner});
  transaction.enqueue("DELETE FROM memories WHERE id = $1 AND owner = $2", {id, owner});
}

std::int64_t expired_count(store::Reader& reader, const Owner& owner, Time now) {
  return reader.integer(
      "SELECT count(*) FROM memories WHERE owner = $1 AND status = 'active' AND expires_at <= $2",
      {owner, now});
}

std::int64_t entry_count(store::Reader& reader, const Owner& owner) {
  return reader.integer("SELECT entries FROM memory_counts WHERE owner = $1", {owner});
}

void add_to_entry_count(store::Transaction& transaction, const Owner& owner, int difference) {
  transaction.execute(
      "INSERT INTO memory_counts (owner, entries) VALUES ($1, $2) "
      "ON CONFLICT (owner) DO UPDATE SET entries = memory_counts.entries + $2",
      {owner, difference});
}

void add_claim(store::Transaction& transaction, const Owner& owner, std::string_view slot,
               const MemoryId& memory) {
  transaction.execute(
      "INSERT INTO memory_claims (owner, slot, memory) VALUES ($1, $2, $3) "
      "ON CONFLICT (owner, slot, memory) DO NOTHING",
      {owner, slot, memory});
}

void remove_claim(store::Transaction& transaction, const Owner& owner, std::string_view slot,
                  const MemoryId& memory) {
  transaction.execute("DELETE FROM memory_claims WHERE owner = $1 AND slot = $2 AND memory = $3",
                      {owner, slot, memory});
}

std::vector<MemoryId> with_claim(store::Reader& reader, const Owner& owner, std::string_view slot,
                                 std::size_t limit) {
  std::vector<MemoryId> ids;
  reader.query("SELECT memory FROM memory_claims WHERE owner = $1 AND slot = $2 LIMIT $3",
               {owner, slot, limit},
               [&](const store::Row& row) { ids.emplace_back(row.bytes(0)); });
  return ids;
}

}  // namespace seamline::memory::queries
