#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "access/principal.h"
#include "audit/log.h"
#include "audit/verifier.h"

namespace seamline::access {

inline constexpr std::string_view kSessionLabel = "panel session";

struct Token {
  Principal principal;
  std::string label;
  Time created_at;
  std::optional<Time> expires_at;
  bool revoked = false;
};

struct TokenRequest {
  Role role = Role::agent;
  UserName user;  // Required for the role `user`.
  std::string label;
  std::optional<std::chrono::seconds> lifetime;
  std::string name;  // Its holder's, for a role that is no user's.
};

struct IssuedToken {
  Token token;
  std::string secret;  // Not stored, so shown only once.
};

// Thread-safe.
class Tokens {
 public:
  Tokens(store::Store& store, audit::Log& log) : store_(store), log_(log) {}

  Result<IssuedToken> create(const TokenRequest& request, const Principal& by);
  Result<> revoke(const TokenId& id, const Principal& by);
  // Oldest first.
  std::vector<Token> list() const;
  Result<Principal> authenticate(std::string_view secret) const;

  // A code that can only revoke the token. A browser that signs out offline keeps it in the token's
  // place, until it can send it.
  std::string sign_out_code(const TokenId& id) const;
  Result<> sign_out(std::string_view code);

  void check(store::Reader& reader, audit::Verifier& verifier) const;

 private:
  void save(store::Transaction& transaction, const Token& token, const std::string& hash,
            const Principal& by);

  store::Store& store_;
  audit::Log& log_;
};

}  // namespace seamline::access
