#include "audit/queries.h"

#include <fmt/core.h>

namespace seamline::audit::queries {
namespace {

void select(store::Reader& reader, std::string_view clauses, store::Parameters parameters,
            const Visit& visit) {
  const std::string sql =
      "SELECT position, owner, seq, at, action, subject, outcome, state, commitment, previous, "
      "mac, body FROM audit_log " +
      std::string(clauses);
  reader.query(sql, parameters, [&](const store::Row& row) {
    const auto text = [&](int column) { return std::string(row.bytes(column)); };
    visit({row.integer(0), Owner(row.bytes(1)), row.integer(2), from_millis(row.integer(3)),
           text(4), text(5), text(6), text(7), text(8), text(9), text(10), text(11)});
  });
}

}  // namespace

void insert(store::Transaction& transaction, const Entry& entry) {
  transaction.enqueue(
      "INSERT INTO audit_log (owner, seq, at, action, subject, outcome, state, commitment, "
      "previous, mac, body) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
      {entry.owner, entry.seq, entry.at, entry.action, entry.subject, entry.outcome, entry.state,
       store::Blob{entry.commitment}, entry.previous, entry.mac, store::Blob{entry.body}});
}

Head head(store::Reader& reader, const Owner& owner) {
  Head last;
  reader.query("SELECT seq, mac FROM audit_log WHERE owner = $1 ORDER BY seq DESC LIMIT 1", {owner},
               [&](const store::Row& row) { last = {row.integer(0), std::string(row.bytes(1))}; });
  return last;
}

std::string mac_at(store::Reader& reader, const Owner& owner, std::int64_t seq) {
  std::string mac;
  reader.query("SELECT mac FROM audit_log WHERE owner = $1 AND seq = $2", {owner, seq},
               [&](const store::Row& row) { mac = row.bytes(0); });
  return mac;
}

std::optional<Entry> latest_with_state(store::Reader& reader, std::string_view subject) {
  // By seq, which the MAC covers: a position could be edited to bring an old state forward.
  std::optional<Entry> latest;
  select(reader, "WHERE subject = $1 AND state <> '' ORDER BY seq DESC LIMIT 1", {subject},
         [&](Entry entry) { latest = std::move(entry); });
  return latest;
}

std::optional<Entry> latest_with_action(store::Reader& reader, std::string_view subject,
                                        std::string_view action) {
  std::optional<Entry> latest;
  select(reader, "WHERE subject = $1 AND action = $2 ORDER BY seq DESC LIMIT 1", {subject, action},
         [&](Entry entry) { latest = std::move(entry); });
  return latest;
}

void each_newest_first(store::Reader& reader, const Owner& owner, const Query& query,
                       std::int64_t before_seq, const Visit& visit) {
  // Each scope fits only one index, so that the planner cannot pick a slow one.
  std::string_view scope = "subject = $2 AND ($1 = '' OR owner = $1)";
  if (query.subject.empty()) scope = owner.empty() ? "$1 = $2" : "owner = $1 AND $2 = ''";
  const bool is_one_chain = !owner.empty();
  const bool is_prefix = query.action.empty() || query.action.ends_with('.');
  select(
      reader,
      fmt::format("WHERE {} AND position < $3 AND seq < $4 AND seq > $5 AND at >= $6 AND at < $7 "
                  "AND {} = $8 AND ($9 = '' OR outcome = $9) ORDER BY {} DESC LIMIT $10",
                  scope, is_prefix ? "substr(action, 1, length($8))" : "action",
                  is_one_chain ? "seq" : "position"),
      {owner, query.subject, query.before.value_or(INT64_MAX),
       is_one_chain ? before_seq : INT64_MAX, query.after_seq, query.since.value_or(Time::min()),
       query.until.value_or(Time::max()), query.action, query.outcome, query.limit},
      visit);
}

void each_by_chain(store::Reader& reader, const Owner& owner, const Visit& visit) {
  if (owner.empty()) return select(reader, "ORDER BY owner, seq", {}, visit);
  select(reader, "WHERE owner = $1 ORDER BY seq", {owner}, visit);
}

void each_action(store::Reader& reader, const Owner& owner, std::int64_t first_seq,
                 const std::function<void(Head, std::string_view)>& visit) {
  reader.query("SELECT seq, mac, action FROM audit_log WHERE owner = $1 AND seq >= $2 ORDER BY seq",
               {owner, first_seq}, [&](const store::Row& row) {
                 visit({row.integer(0), std::string(row.bytes(1))}, row.bytes(2));
               });
}

void set_body(store::Transaction& transaction, const Entry& entry, std::string_view body) {
  transaction.enqueue("UPDATE audit_log SET body = $3 WHERE owner = $1 AND seq = $2",
                      {entry.owner, entry.seq, store::Blob{body}});
}

std::size_t clear_bodies(store::Transaction& transaction, const Owner& owner) {
  return transaction.execute("UPDATE audit_log SET body = $2 WHERE owner = $1 AND length(body) > 0",
                             {owner, store::Blob{""}});
}

}  // namespace seamline::audit::queries
