#include "access/token_json.h"
#include "api/route.h"

namespace seamline::api {
namespace {

using access::Role;
using S = Schema;

constexpr std::chrono::seconds kUsualLifetime = std::chrono::minutes(15);
constexpr std::chrono::seconds kLongestLifetime = std::chrono::hours(24);

Result<json::Object> issue_token(const Call& call) {
  const Arguments& arguments = call.arguments;
  const access::TokenRequest request{
      .role = arguments.choice<Role>("role").value_or(Role::user),
      .user = UserName(arguments.text("user")),
      .label = arguments.text("label"),
      .lifetime = std::chrono::seconds(
          arguments.integer("expires_in_seconds").value_or(kUsualLifetime.count()))};
  return call.core.tokens().create(request, call.principal).map([](const auto& issued) {
    return access::to_json(issued.token, issued.token.created_at).set("token", issued.secret);
  });
}

Result<json::Object> list_tokens(const Call& call) {
  const UserName user(call.arguments.text("user"));
  const Time now = call.core.store().now();
  json::Array tokens;
  for (const access::Token& token : call.core.tokens().list()) {
    if (user.empty() || token.principal.user == user) tokens.add(access::to_json(token, now));
  }
  return json::Object().set("tokens", tokens);
}

Result<json::Object> revoke_token(const Call& call) {
  return call.core.tokens().revoke(TokenId(call.id), call.principal).map([&] {
    return json::Object().set("id", call.id).set("status", "revoked");
  });
}

}  // namespace

Routes token_routes() {
  const S token = S::object({{"id", S::text()},
                             {"role", S::choice<Role>()},
                             {"user", S::text().or_null()},
                             {"label", S::text().or_null()},
                             {"status", S::choice({"active", "expired", "revoked"})},
                             {"created_at", S::time()},
                             {"expires_at", S::time().or_null()}})
                      .named("Token");
  return {
      {.method = "POST",
       .path = "/tokens",
       .summary = "Issue a short-lived token that is bound to one user.",
       .roles = {Role::admin},
       .body = {Field{"user", Field::Type::user}.required(),
                {.name = "role",
                 .choices = {name_of(Role::user), name_of(Role::agent), name_of(Role::guest)},
                 .description = "`user` by default."},
                {.name = "expires_in_seconds",
                 .type = Field::Type::integer,
                 .min = 1,
                 .max = kLongestLifetime.count(),
                 .description = "900 by default."},
                {"label"}},
       .answer = token.with({{"token", S::text().described("The secret, shown only here.")}}),
       .handler = issue_token},
      {.method = "GET",
       .path = "/tokens",
       .summary = "List tokens without their secrets, oldest first.",
       .roles = {Role::admin},
       .query = {Field{"user", Field::Type::user}},
       .answer = S::object({{"tokens", S::list(token)}}),
       .handler = list_tokens},
      {.method = "DELETE",
       .path = "/tokens/{id}",
       .summary = "Revoke a token.",
       .roles = {Role::admin},
       .answer = S::object({{"id", S::text()}, {"status", S::choice({"revoked"})}}),
       .handler = revoke_token},
  };
}

}  // namespace seamline::api
