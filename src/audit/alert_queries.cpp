#include "audit/alert_queries.h"

#include <fmt/core.h>

namespace seamline::audit::queries {
namespace {

std::vector<AlertRow> select(store::Reader& reader, std::string_view clauses,
                             store::Parameters parameters) {
  std::vector<AlertRow> rows;
  reader.query(
      fmt::format("SELECT position, id, owner, kind, status, subject, body, anchor FROM alerts {}",
                  clauses),
      parameters, [&](const store::Row& row) {
        const auto text = [&](int column) { return std::string(row.bytes(column)); };
        rows.push_back({row.integer(0), text(1), Owner(row.bytes(2)), text(3), text(4), text(5),
                        store::Sealed{text(6), text(7)}});
      });
  return rows;
}

std::string_view owner_filter(const Owner& owner) {
  return owner.empty() ? "'' = $1" : "owner = $1";
}

}  // namespace

std::string_view open_only_for(Audience audience) {
  return audience == Audience::user ? "open_for_user" : "open_for_admins";
}

void save(store::Transaction& transaction, const AlertRow& row) {
  transaction.execute(
      "INSERT INTO alerts (id, owner, kind, status, subject, body, anchor) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7) "
      "ON CONFLICT (id) DO UPDATE SET status = $4, body = $6, anchor = $7",
      {row.id, row.owner, row.kind, row.status, row.subject, store::Blob{row.sealed.body},
       row.sealed.anchor});
}

std::optional<AlertRow> alert_by_id(store::Reader& reader, std::string_view id) {
  auto rows = select(reader, "WHERE id = $1", {id});
  return rows.empty() ? std::nullopt : std::optional(std::move(rows.front()));
}

std::vector<AlertRow> alerts(store::Reader& reader, const Owner& owner, const AlertQuery& query) {
  const std::string_view kind = query.kind ? name_of(*query.kind) : "";
  const std::string_view status = query.status ? name_of(*query.status) : "";
  const bool is_for_user =
      (query.audience == Audience::user) == (query.status == AlertStatus::open);
  const std::string_view partly = open_only_for(is_for_user ? Audience::user : Audience::admins);
  return select(
      reader,
      fmt::format("WHERE {} AND ($2 = '' OR kind = $2) AND ($3 = '' OR status IN ($3, $6)) "
                  "AND position < $4 ORDER BY position DESC LIMIT $5",
                  owner_filter(owner)),
      {owner, kind, status, query.before.value_or(INT64_MAX), query.limit, partly});
}

std::vector<std::string> alerts_about(store::Reader& reader, const Owner& owner,
                                      std::string_view subject) {
  std::vector<std::string> ids;
  reader.query("SELECT id FROM alerts WHERE owner = $1 AND subject = $2", {owner, subject},
               [&](const store::Row& row) { ids.emplace_back(row.bytes(0)); });
  return ids;
}

std::set<std::string> open_subjects(store::Reader& reader, const Owner& owner, AlertKind kind) {
  std::set<std::string> subjects;
  reader.query("SELECT subject FROM alerts WHERE owner = $1 AND status = 'open' AND kind = $2",
               {owner, kind}, [&](const store::Row& row) { subjects.emplace(row.bytes(0)); });
  return subjects;
}

std::size_t count_open_alerts(store::Reader& reader, const Owner& owner, Audience audience) {
  return static_cast<std::size_t>(
      reader.integer(fmt::format("SELECT count(*) FROM alerts WHERE {} AND status IN ('open', $2)",
                                 owner_filter(owner)),
                     {owner, open_only_for(audience)}));
}

void insert(store::Transaction& transaction, const OutboxRow& row) {
  transaction.execute(
      "INSERT INTO outbox (id, owner, due_at, attempts, body, anchor) VALUES ($1, $2, $3, 0, $4, "
      "$5)",
      {row.id, row.owner, row.due_at, store::Blob{row.sealed.body}, row.sealed.anchor});
}

std::optional<OutboxRow> first_due(store::Reader& reader, Time now) {
  std::optional<OutboxRow> found;
  reader.query(
      "SELECT id, owner, due_at, attempts, body, anchor FROM outbox WHERE due_at <= $1 "
      "ORDER BY due_at, position LIMIT 1",
      {now}, [&](const store::Row& row) {
        found = {std::string(row.bytes(0)), Owner(row.bytes(1)), from_millis(row.integer(2)),
                 static_cast<std::size_t>(row.integer(3)),
                 store::Sealed{std::string(row.bytes(4)), std::string(row.bytes(5))}};
      });
  return found;
}

bool count_attempt(store::Transaction& transaction, const OutboxRow& row, Time next_due_at) {
  return transaction.execute(
             "UPDATE outbox SET attempts = attempts + 1, due_at = $3 WHERE id = $1 AND attempts = "
             "$2",
             {row.id, row.attempts, next_due_at}) == 1;
}

void postpone_messages(store::Transaction& transaction, Time until) {
  transaction.execute("UPDATE outbox SET due_at = $1 WHERE due_at < $1", {until});
}

void remove_message(store::Transaction& transaction, std::string_view id) {
  transaction.execute("DELETE FROM outbox WHERE id = $1", {id});
}

void remove_due(store::Transaction& transaction, Time now) {
  transaction.execute("DELETE FROM outbox WHERE due_at <= $1", {now});
}

}  // namespace seamline::audit::queries
