#include "access/token_json.h"

namespace seamline::access {

std::string_view status_of(const Token& token, Time now) {
  if (token.revoked) return "revoked";
  return token.expires_at && *token.expires_at <= now ? "expired" : "active";
}

json::Object to_json(const Token& token, Time now) {
  return json::Object()
      .set("id", token.principal.token)
      .set("role", token.principal.role)
      .set_or_null("user", token.principal.user)
      .set_or_null("label", token.label)
      .set("status", status_of(token, now))
      .set("created_at", token.created_at)
      .set("expires_at", token.expires_at);
}

}  // namespace seamline::access
