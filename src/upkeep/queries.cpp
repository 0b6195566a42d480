#include "upkeep/queries.h"

#include <fmt/core.h>

#include "store/schema.h"

namespace seamline::upkeep::queries {

using store::Row;

static bool is_erased_whole(const store::Table& table) {
  return table.has("owner") && table.name != "audit_log";
}

std::map<std::string, std::size_t> count_rows_of(store::Reader& reader, const Owner& owner) {
  std::map<std::string, std::size_t> counts;
  for (const store::Table& table : store::tables()) {
    if (!is_erased_whole(table)) continue;
    const std::int64_t rows = reader.integer(
        fmt::format("SELECT count(*) FROM {} WHERE owner = $1", table.name), {owner});
    if (rows > 0) counts[table.name] = static_cast<std::size_t>(rows);
  }
  return counts;
}

void remove_rows_of(store::Transaction& transaction, const Owner& owner) {
  for (const store::Table& table : store::tables()) {
    if (!is_erased_whole(table)) continue;
    transaction.execute(fmt::format("DELETE FROM {} WHERE owner = $1", table.name), {owner});
  }
}

std::vector<Owner> owners(store::Reader& reader) {
  std::vector<Owner> owners;
  reader.query(
      "SELECT owner FROM memory_counts UNION SELECT owner FROM conversations "
      "UNION SELECT owner FROM tokens UNION SELECT owner FROM approvals",
      {}, [&](const Row& row) { owners.emplace_back(row.bytes(0)); });
  return owners;
}

std::vector<MemoryId> some_memories(store::Reader& reader, const Owner& owner) {
  std::vector<MemoryId> ids;
  reader.query("SELECT id FROM memories WHERE owner = $1 ORDER BY position DESC LIMIT 10", {owner},
               [&](const Row& row) { ids.emplace_back(row.bytes(0)); });
  return ids;
}

std::vector<ApprovalId> waiting_approvals(store::Reader& reader, Time now) {
  std::vector<ApprovalId> ids;
  reader.query("SELECT id FROM approvals WHERE status = 'pending' AND expires_at > $1", {now},
               [&](const Row& row) { ids.emplace_back(row.bytes(0)); });
  return ids;
}

std::vector<IdleConversation> idle_conversations(store::Reader& reader, Time cutoff,
                                                 std::int64_t after, std::size_t limit) {
  std::vector<IdleConversation> idle;
  reader.query(
      "SELECT c.position, c.id, c.owner FROM conversations c WHERE c.position > $1 AND "
      "(SELECT t.at FROM turns t WHERE t.conversation = c.id ORDER BY t.seq DESC LIMIT 1) < $2 "
      "ORDER BY c.position LIMIT $3",
      {after, cutoff, limit}, [&](const Row& row) {
        idle.push_back({row.integer(0), ConversationId(row.bytes(1)), Owner(row.bytes(2))});
      });
  return idle;
}

void remove_conversation(store::Transaction& transaction, const Owner& owner,
                         const ConversationId& id) {
  for (const std::string table : {"conversations", "turns", "provider_history"}) {
    // The concatenation keeps the planner off the owner's index.
    transaction.execute(fmt::format("DELETE FROM {} WHERE owner || '' = $1 AND {} = $2", table,
                                    table == "conversations" ? "id" : "conversation"),
                        {owner, id});
  }
}

void remove_marks(store::Transaction& transaction, const Owner& owner,
                  const std::vector<ConversationId>& ids) {
  std::vector<store::Parameter> parameters{owner};
  std::string list;
  for (const ConversationId& id : ids) {
    parameters.emplace_back(id);
    list += fmt::format("{}${}", list.empty() ? "" : ", ", parameters.size());
  }
  transaction.enqueue(
      fmt::format("DELETE FROM conversation_marks WHERE owner = $1 AND conversation IN ({})", list),
      parameters);
}

bool remove_row(store::Transaction& transaction, std::string_view table, const Owner& owner,
                std::string_view id) {
  return transaction.execute(fmt::format("DELETE FROM {} WHERE owner = $1 AND id = $2", table),
                             {owner, id}) == 1;
}

std::vector<MemoryId> memories_ending(store::Reader& reader, Time from, Time until) {
  std::vector<MemoryId> ids;
  reader.query("SELECT id FROM memories WHERE expires_at > $1 AND expires_at <= $2", {from, until},
               [&](const Row& row) { ids.emplace_back(row.bytes(0)); });
  return ids;
}

std::vector<ApprovalId> approvals_ended(store::Reader& reader, Time cutoff) {
  std::vector<ApprovalId> ids;
  reader.query("SELECT id FROM approvals WHERE expires_at < $1", {cutoff},
               [&](const Row& row) { ids.emplace_back(row.bytes(0)); });
  return ids;
}

std::optional<Time> job_time(store::Reader& reader, std::string_view name) {
  const std::int64_t millis =
      reader.integer("SELECT started_at FROM job_runs WHERE name = $1", {name});
  return millis == 0 ? std::nullopt : std::optional(from_millis(millis));
}

void set_job_time(store::Transaction& transaction, std::string_view name, Time time) {
  transaction.execute(
      "INSERT INTO job_runs (name, started_at) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE "
      "SET started_at = $2",
      {name, time});
}

bool begin_job(store::Transaction& transaction, std::string_view name, Time now, Time cutoff) {
  // A start in the future is a clock's mistake, and mustn't hold the job off.
  return transaction.execute(
             "INSERT INTO job_runs (name, started_at) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE "
             "SET started_at = $2 WHERE job_runs.started_at <= $3 OR job_runs.started_at > $4",
             {name, now, cutoff, now + (now - cutoff)}) == 1;
}

void save(store::Transaction& transaction, const VerificationRow& row) {
  transaction.enqueue(
      "INSERT INTO last_verification (id, report, anchor) VALUES (1, $1, $2) "
      "ON CONFLICT (id) DO UPDATE SET report = $1, anchor = $2",
      {store::Blob{row.report}, row.anchor});
}

std::optional<VerificationRow> last_verification(store::Reader& reader) {
  std::optional<VerificationRow> found;
  reader.query("SELECT report, anchor FROM last_verification", {}, [&](const Row& row) {
    found = {std::string(row.bytes(0)), std::string(row.bytes(1))};
  });
  return found;
}

}  // namespace seamline::upkeep::queries
