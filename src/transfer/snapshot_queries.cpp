#include "transfer/snapshot_queries.h"

namespace seamline::transfer::queries {
namespace {

using store::Blob;
using store::Row;

std::vector<SnapshotRow> select(store::Reader& reader, std::string_view clauses,
                                store::Parameters parameters) {
  std::vector<SnapshotRow> rows;
  reader.query(
      "SELECT id, owner, number, seq, taken_at, body, anchor FROM snapshots " +
          std::string(clauses),
      parameters, [&](const Row& row) {
        rows.push_back({std::string(row.bytes(0)), Owner(row.bytes(1)), row.integer(2),
                        row.integer(3), from_millis(row.integer(4)),
                        store::Sealed{std::string(row.bytes(5)), std::string(row.bytes(6))}});
      });
  return rows;
}

void select_items(store::Reader& reader, std::string_view clauses, store::Parameters parameters,
                  const std::function<void(ItemRow)>& visit) {
  reader.query(
      "SELECT owner, memory, first_in, body, anchor FROM snapshot_items " + std::string(clauses),
      parameters, [&](const Row& row) {
        visit({Owner(row.bytes(0)), MemoryId(row.bytes(1)), row.integer(2),
               store::Sealed{std::string(row.bytes(3)), std::string(row.bytes(4))}});
      });
}

std::vector<Owner> select_owners(store::Reader& reader, std::string_view sql, Time time) {
  std::vector<Owner> owners;
  reader.query(sql, {time}, [&](const Row& row) { owners.emplace_back(row.bytes(0)); });
  return owners;
}

}  // namespace

void insert(store::Transaction& transaction, const SnapshotRow& row) {
  transaction.enqueue(
      "INSERT INTO snapshots (id, owner, number, seq, taken_at, body, anchor) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7)",
      {row.id, row.owner, row.number, row.seq, row.taken_at, Blob{row.sealed.body},
       row.sealed.anchor});
}

std::int64_t last_snapshot_number(store::Reader& reader, const Owner& owner) {
  return reader.integer("SELECT max(number) FROM snapshots WHERE owner = $1", {owner});
}

std::optional<SnapshotRow> snapshot_by_id(store::Reader& reader, const Owner& owner,
                                          std::string_view id) {
  auto rows = select(reader, "WHERE id = $1 AND owner = $2", {id, owner});
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

std::vector<SnapshotRow> snapshots(store::Reader& reader, const Owner& owner, std::int64_t before,
                                   Time latest, std::size_t limit) {
  return select(reader,
                "WHERE owner = $1 AND number < $2 AND taken_at <= $3 ORDER BY number DESC LIMIT $4",
                {owner, before, latest, limit});
}

std::vector<SnapshotRow> all_snapshots(store::Reader& reader) {
  return select(reader, "", {});
}

void insert(store::Transaction& transaction, const ItemRow& row) {
  transaction.enqueue(
      "INSERT INTO snapshot_items (owner, memory, first_in, last_in, body, anchor) "
      "VALUES ($1, $2, $3, $4, $5, $6) "
      "ON CONFLICT (owner, memory, first_in) DO UPDATE SET last_in = $4, body = $5, anchor = $6",
      {row.owner, row.memory, row.first_in, INT64_MAX, Blob{row.sealed.body}, row.sealed.anchor});
}

void end_item(store::Transaction& transaction, const ItemRow& row, std::int64_t last_in) {
  transaction.enqueue(
      "UPDATE snapshot_items SET last_in = $4 WHERE owner = $1 AND memory = $2 AND first_in = $3",
      {row.owner, row.memory, row.first_in, last_in});
}

void each_item(store::Reader& reader, const Owner& owner, std::int64_t snapshot_number,
               const std::function<void(ItemRow)>& visit) {
  select_items(reader, "WHERE owner = $1 AND first_in <= $2 AND last_in >= $2",
               {owner, snapshot_number}, visit);
}

void each_item_of_all(store::Reader& reader, const std::function<void(ItemRow)>& visit) {
  select_items(reader, "", {}, visit);
}

std::vector<Owner> owners_due_a_snapshot(store::Reader& reader, Time day) {
  return select_owners(
      reader,
      "SELECT c.owner FROM memory_counts c "
      "WHERE NOT EXISTS (SELECT 1 FROM snapshots s WHERE s.owner = c.owner AND s.taken_at >= $1) "
      "AND EXISTS (SELECT 1 FROM audit_log a WHERE a.owner = c.owner "
      "AND a.seq > (SELECT COALESCE(max(s.seq), 0) FROM snapshots s WHERE s.owner = c.owner) "
      "AND a.action LIKE 'memory.%' AND a.state <> '')",
      day);
}

std::vector<Owner> owners_of_old_snapshots(store::Reader& reader, Time cutoff) {
  return select_owners(
      reader,
      "SELECT owner FROM snapshots GROUP BY owner HAVING min(taken_at) < $1 AND count(*) > 1",
      cutoff);
}

std::size_t remove_old_snapshots(store::Transaction& transaction, const Owner& owner, Time cutoff) {
  const std::size_t removed = transaction.execute(
      "DELETE FROM snapshots WHERE owner = $1 AND taken_at < $2 AND number < $3",
      {owner, cutoff, last_snapshot_number(transaction, owner)});
  transaction.enqueue(
      "DELETE FROM snapshot_items WHERE owner = $1 "
      "AND last_in < (SELECT min(number) FROM snapshots WHERE owner = $1)",
      {owner});
  return removed;
}

std::size_t remove_snapshots(store::Transaction& transaction, const Owner& owner) {
  return transaction.execute("DELETE FROM snapshots WHERE owner = $1", {owner});
}

std::size_t remove_items(store::Transaction& transaction, const Owner& owner,
                         std::size_t memories) {
  return transaction.execute(
      "DELETE FROM snapshot_items WHERE owner = $1 AND memory IN "
      "(SELECT memory FROM snapshot_items WHERE owner = $1 LIMIT $2)",
      {owner, memories});
}

}  // namespace seamline::transfer::queries
