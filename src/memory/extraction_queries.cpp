#include "memory/extraction_queries.h"

namespace seamline::memory::queries {

void add(store::Transaction& transaction, const ExtractionRow& row, Time due_at) {
  transaction.execute(
      "INSERT INTO memory_extractions (id, owner, due_at, attempts, body, anchor) "
      "VALUES ($1, $2, $3, 0, $4, $5) ON CONFLICT (id) DO NOTHING",
      {row.id, row.owner, due_at, store::Blob{row.sealed.body}, row.sealed.anchor});
}

std::int64_t extraction_count(store::Reader& reader, const Owner& owner) {
  return reader.integer("SELECT count(*) FROM memory_extractions WHERE owner = $1", {owner});
}

std::optional<ExtractionRow> first_due(store::Reader& reader, Time now) {
  std::optional<ExtractionRow> found;
  reader.query(
      "SELECT id, owner, attempts, body, anchor FROM memory_extractions WHERE due_at <= $1 "
      "ORDER BY due_at LIMIT 1",
      {now}, [&](const store::Row& row) {
        found = {std::string(row.bytes(0)), Owner(row.bytes(1)), row.integer(2),
                 store::Sealed{std::string(row.bytes(3)), std::string(row.bytes(4))}};
      });
  return found;
}

bool lease(store::Transaction& transaction, const ExtractionRow& row, Time until) {
  return transaction.execute(
             "UPDATE memory_extractions SET due_at = $1, attempts = attempts + 1 "
             "WHERE id = $2 AND attempts = $3",
             {until, row.id, row.attempts}) == 1;
}

void set_due(store::Transaction& transaction, std::string_view id, Time due_at) {
  transaction.execute("UPDATE memory_extractions SET due_at = $1 WHERE id = $2", {due_at, id});
}

bool remove_extraction(store::Transaction& transaction, const Owner& owner, std::string_view id) {
  return transaction.execute("DELETE FROM memory_extractions WHERE id = $1 AND owner = $2",
                             {id, owner}) == 1;
}

}  // namespace seamline::memory::queries
