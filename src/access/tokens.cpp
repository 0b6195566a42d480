#include "access/tokens.h"

#include <fmt/core.h>

#include <algorithm>

#include "access/queries.h"
#include "base/fields.h"
#include "base/text.h"

namespace seamline::access {
namespace {

constexpr std::size_t kSecretBytes = 24;

std::string place_of(const queries::TokenRow& row) {
  return pack("tokens", row.id, row.hash);
}

std::optional<Token> open(const store::Codec& codec, const queries::TokenRow& row) {
  const auto bytes = codec.open(row.owner, place_of(row), row.sealed.body, row.sealed.anchor);
  if (!bytes) return std::nullopt;
  Token token{.principal = {.token = row.id}};
  Time expires_at;
  Principal& holder = token.principal;
  FieldReader fields(*bytes);
  fields.read(holder.role, holder.user, token.label, token.created_at, expires_at, token.revoked);
  if (!fields.done()) fields.read(holder.name);
  const bool is_staff = holder.role != Role::user && !holder.is_conversation();
  if (is_staff && holder.name.empty() && token.label != kSessionLabel) holder.name = token.label;
  if (expires_at != Time()) token.expires_at = expires_at;
  return token;
}

// An older copy of a row has a good anchor too, and would undo a revocation.
bool is_as_logged(const audit::Log& log, store::Reader& reader, const queries::TokenRow& row) {
  return log.latest_state(reader, row.id.str()) == row.sealed.anchor;
}

std::string hash_of(const store::Store& store, std::string_view secret) {
  return store.keys().lookup_hash(pack("token", secret));
}

}  // namespace

void Tokens::save(store::Transaction& transaction, const Token& token, const std::string& hash,
                  const Principal& by) {
  const Principal& holder = token.principal;
  queries::TokenRow row{holder.token, store_.codec().owner_of(holder.user), hash};
  row.sealed =
      store_.codec().seal(row.owner, place_of(row),
                          pack(holder.role, holder.user, token.label, token.created_at,
                               token.expires_at.value_or(Time()), token.revoked, holder.name));
  queries::save(transaction, row);
  log_.append(transaction, {.user = holder.user,
                            .action = token.revoked ? "token.revoke" : "token.create",
                            .subject = holder.token.str(),
                            .outcome = "applied",
                            .state = row.sealed.anchor,
                            .changed_by = by.label(),
                            .details = json::Object().set("role", holder.role)});
}

Result<IssuedToken> Tokens::create(const TokenRequest& request, const Principal& by) {
  if (request.role == Role::user && request.user.empty()) {
    return fail(ErrorKind::invalid, "a token with the role user must name its user");
  }
  if (!request.user.empty() && (request.role == Role::admin || request.role == Role::operator_)) {
    return fail(ErrorKind::invalid,
                fmt::format("the role {} covers every user, so its token cannot name one",
                            name_of(request.role)));
  }
  if (!request.label.empty()) {
    if (auto checked = check_name("the label", request.label); !checked) {
      return fail(checked.error());
    }
  }
  IssuedToken issued{{{request.role, request.user, TokenId(random_id("tok")), request.name},
                      request.label,
                      store_.now()},
                     "sml_" + to_hex(random_bytes(kSecretBytes))};
  if (request.lifetime) issued.token.expires_at = issued.token.created_at + *request.lifetime;
  store_.database().write([&](store::Transaction& transaction) {
    save(transaction, issued.token, hash_of(store_, issued.secret), by);
  });
  return issued;
}

Result<> Tokens::revoke(const TokenId& id, const Principal& by) {
  return store_.database().write([&](store::Transaction& transaction) -> Result<> {
    const auto row = queries::token_by_id(transaction, id);
    auto token = row ? open(store_.codec(), *row) : std::nullopt;
    if (!row || !token) {
      return fail(ErrorKind::not_found, "no token has the id " + text::printable(id.str()));
    }
    token->revoked = true;
    save(transaction, *token, row->hash, by);
    return {};
  });
}

std::vector<Token> Tokens::list() const {
  std::vector<Token> tokens;
  store_.database().read([&](store::Reader& reader) {
    queries::each_token(reader, [&](const queries::TokenRow& row) {
      if (!is_as_logged(log_, reader, row)) return;
      if (auto token = open(store_.codec(), row)) tokens.push_back(std::move(*token));
    });
  });
  std::ranges::stable_sort(tokens, {}, &Token::created_at);
  return tokens;
}

Result<Principal> Tokens::authenticate(std::string_view secret) const {
  const auto token = store_.database().read([&](store::Reader& reader) -> std::optional<Token> {
    const auto row = queries::token_by_hash(reader, hash_of(store_, secret));
    if (!row || !is_as_logged(log_, reader, *row)) return std::nullopt;
    return open(store_.codec(), *row);
  });
  const auto refuse = [](std::string_view why) {
    return fail(ErrorKind::unauthenticated,
                fmt::format("the Seamline token {}; make one with `seamline token create`", why),
                "invalid_token");
  };
  if (!token) return refuse("is not known");
  if (token->revoked) return refuse("was revoked");
  if (token->expires_at && *token->expires_at <= store_.now()) return refuse("has expired");
  return token->principal;
}

std::string Tokens::sign_out_code(const TokenId& id) const {
  return fmt::format("{}.{}", id.str(), store_.keys().lookup_hash(pack("sign-out", id)));
}

Result<> Tokens::sign_out(std::string_view code) {
  const TokenId id(code.substr(0, code.find('.')));
  if (!equal_in_constant_time(code, sign_out_code(id))) {
    return fail(ErrorKind::unauthenticated, "this is no session's sign-out code", "invalid_token");
  }
  const auto row = store_.database().read(
      [&](store::Reader& reader) { return queries::token_by_id(reader, id); });
  const auto token = row ? open(store_.codec(), *row) : std::nullopt;
  return token && !token->revoked ? revoke(id, token->principal) : Result<>();
}

void Tokens::check(store::Reader& reader, audit::Verifier& verifier) const {
  queries::each_token(reader, [&](const queries::TokenRow& row) {
    if (open(store_.codec(), row)) {
      verifier.intact(row.id.str(), row.sealed.anchor);
    } else {
      verifier.edited(row.id.str(), "token " + row.id.str());
    }
  });
}

}  // namespace seamline::access
