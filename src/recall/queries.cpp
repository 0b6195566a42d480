#include "recall/queries.h"

namespace seamline::recall::queries {
namespace {

// The statements after it read the new number themselves, so that a staged write can repeat them.
void raise_revision(store::Transaction& transaction, const Owner& owner) {
  transaction.enqueue(
      "INSERT INTO memory_index_states (owner, epoch, revision) VALUES ($1, $2, 1) "
      "ON CONFLICT (owner) DO UPDATE SET revision = memory_index_states.revision + 1",
      {owner, random_id("idx")});
}

void select_rows(store::Reader& reader, std::string_view clauses, store::Parameters parameters,
                 const std::function<void(const IndexRow&)>& visit) {
  reader.query("SELECT memory, owner, sequence, revision, state, body FROM memory_index " +
                   std::string(clauses),
               parameters, [&](const store::Row& row) {
                 visit({MemoryId(row.bytes(0)), Owner(row.bytes(1)), row.integer(2), row.integer(3),
                        std::string(row.bytes(4)), std::string(row.bytes(5))});
               });
}

std::vector<MemoryId> select_ids(store::Reader& reader, std::string_view sql,
                                 store::Parameters parameters) {
  std::vector<MemoryId> ids;
  reader.query(sql, parameters, [&](const store::Row& row) { ids.emplace_back(row.bytes(0)); });
  return ids;
}

}  // namespace

std::optional<IndexState> index_state(store::Reader& reader, const Owner& owner) {
  std::optional<IndexState> state;
  reader.query("SELECT epoch, revision FROM memory_index_states WHERE owner = $1", {owner},
               [&](const store::Row& row) { state = {std::string(row.bytes(0)), row.integer(1)}; });
  return state;
}

void save(store::Transaction& transaction, const IndexRow& row, Time now) {
  raise_revision(transaction, row.owner);
  transaction.enqueue(
      "INSERT INTO memory_index (memory, owner, sequence, revision, state, touched_at, body) "
      "SELECT $1, owner, revision, revision, $3, $4, $5 FROM memory_index_states WHERE owner = $2 "
      "ON CONFLICT (memory) DO UPDATE SET revision = excluded.revision, state = $3, touched_at = "
      "$4, body = $5",
      {row.memory, row.owner, row.state, now, store::Blob{row.body}});
}

void set_embedding(store::Transaction& transaction, const IndexRow& row) {
  raise_revision(transaction, row.owner);
  transaction.enqueue(
      "UPDATE memory_index SET revision = (SELECT revision FROM memory_index_states WHERE owner = "
      "$1), "
      "state = $2, body = $3 WHERE memory = $4",
      {row.owner, row.state, store::Blob{row.body}, row.memory});
}

std::int64_t revision_of(store::Reader& reader, const Owner& owner, const MemoryId& memory) {
  return reader.integer("SELECT revision FROM memory_index WHERE memory = $1 AND owner = $2",
                        {memory, owner});
}

void each_index_row(store::Reader& reader, const Owner& owner, std::int64_t after_revision,
                    const std::function<void(const IndexRow&)>& visit) {
  select_rows(reader, "WHERE owner = $1 AND revision > $2 ORDER BY revision",
              {owner, after_revision}, visit);
}

std::vector<IndexRow> unembedded(store::Reader& reader, const Owner& owner, std::size_t limit) {
  std::vector<IndexRow> rows;
  const auto keep = [&](const IndexRow& row) { rows.push_back(row); };
  if (owner.empty()) {
    select_rows(reader, "WHERE state = 'words' LIMIT $1", {limit}, keep);
  } else {
    select_rows(reader, "WHERE state = 'words' AND owner = $1 LIMIT $2", {owner, limit}, keep);
  }
  return rows;
}

void drop_other_embeddings(store::Transaction& transaction, std::string_view model) {
  transaction.execute(
      "UPDATE memory_index SET state = 'words' WHERE state NOT IN ('gone', 'words', $1)", {model});
}

void touch(store::Transaction& transaction, const MemoryId& memory, Time time) {
  transaction.execute(
      "UPDATE memory_index SET touched_at = $1 WHERE memory = $2 AND touched_at < $1",
      {time, memory});
}

std::vector<MemoryId> last_touched(store::Reader& reader, const Owner& owner, std::size_t limit) {
  return select_ids(reader,
                    "SELECT memory FROM memory_index WHERE owner = $1 AND state <> 'gone' "
                    "ORDER BY touched_at DESC, revision DESC LIMIT $2",
                    {owner, limit});
}

std::vector<MemoryId> touched_before(store::Reader& reader, const Owner& owner, Time time,
                                     std::size_t limit, std::size_t skip) {
  return select_ids(reader,
                    "SELECT memory FROM memory_index WHERE owner = $1 AND touched_at < $2 AND "
                    "state <> 'gone' ORDER BY touched_at, revision LIMIT $3 OFFSET $4",
                    {owner, time, limit, skip});
}

}  // namespace seamline::recall::queries
