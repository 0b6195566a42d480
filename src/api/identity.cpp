#include "api/route.h"

namespace seamline::api {
namespace {

Result<json::Object> show_principal(const Call& call) {
  return json::Object()
      .set("role", call.principal.role)
      .set_or_null("user", call.principal.user)
      .set_or_null("token_id", call.principal.token);
}

}  // namespace

Routes identity_routes() {
  using enum access::Role;
  return {{.method = "GET",
           .path = "/me",
           .roles = {user, reviewer, operator_, admin, agent, guest},
           .handler = show_principal}};
}

}  // namespace seamline::api
