#include "access/queries.h"

#include <fmt/core.h>

namespace seamline::access::queries {
namespace {

void select_tokens(store::Reader& reader, std::string_view clauses, store::Parameters parameters,
                   const std::function<void(const TokenRow&)>& visit) {
  reader.query("SELECT id, owner, hash, body, anchor FROM tokens " + std::string(clauses),
               parameters, [&](const store::Row& row) {
                 const auto text = [&](int column) { return std::string(row.bytes(column)); };
                 visit({TokenId(row.bytes(0)), Owner(row.bytes(1)), text(2), {text(3), text(4)}});
               });
}

void select_approvals(store::Reader& reader, std::string_view clauses, store::Parameters parameters,
                      const std::function<void(const ApprovalRow&)>& visit) {
  reader.query(
      "SELECT position, id, owner, kind, status, scope, match_key, expires_at, body, anchor "
      "FROM approvals " +
          std::string(clauses),
      parameters, [&](const store::Row& row) {
        const auto text = [&](int column) { return std::string(row.bytes(column)); };
        visit({row.integer(0), ApprovalId(row.bytes(1)), Owner(row.bytes(2)), text(3), text(4),
               text(5), text(6), from_millis(row.integer(7)), store::Sealed{text(8), text(9)}});
      });
}

// Only a filter that is given names its column, so that the planner picks the right index.
std::string filter(std::string_view column, int parameter, std::string_view value) {
  return fmt::format("{} = ${}", value.empty() ? "''" : column, parameter);
}

void select_grants(store::Reader& reader, std::string_view where, store::Parameters parameters,
                   const VisitGrant& visit) {
  reader.query(
      std::string("SELECT id, owner, match_key, body, anchor, position FROM grants ").append(where),
      parameters, [&](const store::Row& row) {
        visit({GrantId(row.bytes(0)),
               Owner(row.bytes(1)),
               std::string(row.bytes(2)),
               {std::string(row.bytes(3)), std::string(row.bytes(4))},
               row.integer(5)});
      });
}

}  // namespace

void save(store::Transaction& transaction, const TokenRow& row) {
  transaction.execute(
      "INSERT INTO tokens (id, owner, hash, body, anchor) VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (id) DO UPDATE SET body = $4, anchor = $5",
      {row.id, row.owner, row.hash, store::Blob{row.sealed.body}, row.sealed.anchor});
}

std::optional<TokenRow> token_by_id(store::Reader& reader, const TokenId& id) {
  std::optional<TokenRow> found;
  select_tokens(reader, "WHERE id = $1", {id}, [&](const TokenRow& row) { found = row; });
  return found;
}

std::optional<TokenRow> token_by_hash(store::Reader& reader, std::string_view hash) {
  std::optional<TokenRow> found;
  select_tokens(reader, "WHERE hash = $1", {hash}, [&](const TokenRow& row) { found = row; });
  return found;
}

void each_token(store::Reader& reader, const std::function<void(const TokenRow&)>& visit) {
  select_tokens(reader, "", {}, visit);
}

void save(store::Transaction& transaction, const ApprovalRow& row) {
  transaction.execute(
      "INSERT INTO approvals (id, owner, kind, status, scope, match_key, expires_at, body, anchor) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) "
      "ON CONFLICT (id) DO UPDATE SET status = $4, body = $8, anchor = $9",
      {row.id, row.owner, row.kind, row.status, row.scope, row.match_key, row.expires_at,
       store::Blob{row.sealed.body}, row.sealed.anchor});
}

std::optional<ApprovalRow> approval_by_id(store::Reader& reader, const ApprovalId& id) {
  std::optional<ApprovalRow> found;
  select_approvals(reader, "WHERE id = $1", {id}, [&](const ApprovalRow& row) { found = row; });
  return found;
}

std::optional<ApprovalRow> latest_approval(store::Reader& reader, std::string_view match_key) {
  std::optional<ApprovalRow> found;
  select_approvals(reader, "WHERE match_key = $1 ORDER BY position DESC LIMIT 1", {match_key},
                   [&](const ApprovalRow& row) { found = row; });
  return found;
}

std::size_t count_pending(store::Reader& reader, const Owner& owner, ApprovalKind kind, Time now) {
  return static_cast<std::size_t>(
      reader.integer("SELECT count(*) FROM approvals "
                     "WHERE owner = $1 AND status = 'pending' AND expires_at > $2 AND kind = $3",
                     {owner, now, kind}));
}

void each_approval(store::Reader& reader, const Owner& owner, const ApprovalQuery& query,
                   const std::function<void(const ApprovalRow&)>& visit) {
  const std::string_view kind = query.kind ? name_of(*query.kind) : "";
  const std::string_view status =
      query.status && query.status != ApprovalStatus::expired ? name_of(*query.status) : "";
  select_approvals(
      reader,
      fmt::format("WHERE {} AND {} AND {} AND {} AND position < $5 ORDER BY position DESC LIMIT $6",
                  filter("owner", 1, owner.str()), filter("kind", 2, kind),
                  filter("status", 3, status), filter("scope", 4, query.scope)),
      {owner, kind, status, query.scope, query.before.value_or(INT64_MAX), query.limit}, visit);
}

void save(store::Transaction& transaction, const GrantRow& row) {
  transaction.execute(
      "INSERT INTO grants (id, owner, match_key, body, anchor) VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (match_key) DO UPDATE SET id = $1, owner = $2, body = $4, anchor = $5",
      {row.id, row.owner, row.match_key, store::Blob{row.sealed.body}, row.sealed.anchor});
}

void grant_by_id(store::Reader& reader, const GrantId& id, const VisitGrant& visit) {
  select_grants(reader, "WHERE id = $1", {id}, visit);
}

void grant_by_key(store::Reader& reader, std::string_view match_key, const VisitGrant& visit) {
  select_grants(reader, "WHERE match_key = $1", {match_key}, visit);
}

void each_grant(store::Reader& reader, const Owner& owner, const VisitGrant& visit) {
  if (owner.empty()) return select_grants(reader, "ORDER BY position DESC", {}, visit);
  select_grants(reader, "WHERE owner = $1 ORDER BY position DESC", {owner}, visit);
}

}  // namespace seamline::access::queries
