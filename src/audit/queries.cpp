#include "audit/queries.h"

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
  transaction.execute(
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

void each_newest_first(store::Reader& reader, const Owner& owner, std::string_view subject,
                       std::int64_t before, std::size_t limit, const Visit& visit) {
  if (!subject.empty()) {
    select(reader,
           "WHERE subject = $1 AND ($2 = '' OR owner = $2) AND position < $3 "
           "ORDER BY position DESC LIMIT $4",
           {subject, owner, before, limit}, visit);
  } else if (!owner.empty()) {
    select(reader, "WHERE owner = $1 AND position < $2 ORDER BY seq DESC LIMIT $3",
           {owner, before, limit}, visit);
  } else {
    select(reader, "WHERE position < $1 ORDER BY position DESC LIMIT $2", {before, limit}, visit);
  }
}

void each_by_chain(store::Reader& reader, const Visit& visit) {
  select(reader, "ORDER BY owner, seq", {}, visit);
}

}  // namespace seamline::audit::queries
