#pragma once

#include <functional>
#include <optional>
#include <string>

#include "access/approvals.h"
#include "store/codec.h"
#include "store/database.h"

namespace seamline::access::queries {

struct TokenRow {
  TokenId id;
  Owner owner;
  std::string hash;
  store::Sealed sealed;
};

void save(store::Transaction& transaction, const TokenRow& row);
std::optional<TokenRow> token_by_id(store::Reader& reader, const TokenId& id);
std::optional<TokenRow> token_by_hash(store::Reader& reader, std::string_view hash);
void each_token(store::Reader& reader, const std::function<void(const TokenRow&)>& visit);

struct ApprovalRow {
  std::int64_t position = 0;
  ApprovalId id;
  Owner owner;
  std::string kind;
  std::string status;
  std::string scope;
  std::string match_key;
  Time expires_at;
  store::Sealed sealed;
};

void save(store::Transaction& transaction, const ApprovalRow& row);
std::optional<ApprovalRow> approval_by_id(store::Reader& reader, const ApprovalId& id);
std::optional<ApprovalRow> latest_approval(store::Reader& reader, std::string_view match_key);
std::size_t count_pending(store::Reader& reader, const Owner& owner, ApprovalKind kind, Time now);
// Newest first. An empty owner matches all, and so does the status `expired`, which isn't stored.
void each_approval(store::Reader& reader, const Owner& owner, const ApprovalQuery& query,
                   const std::function<void(const ApprovalRow&)>& visit);

struct GrantRow {
  GrantId id;
  Owner owner;
  std::string match_key;
  store::Sealed sealed;
  std::int64_t position = 0;
};
using VisitGrant = std::function<void(const GrantRow&)>;

void save(store::Transaction& transaction, const GrantRow& row);
void grant_by_id(store::Reader& reader, const GrantId& id, const VisitGrant& visit);
void grant_by_key(store::Reader& reader, std::string_view match_key, const VisitGrant& visit);
// Newest first. An empty owner matches all.
void each_grant(store::Reader& reader, const Owner& owner, const VisitGrant& visit);

}  // namespace seamline::access::queries
