#include "api/route.h"

namespace seamline::api {
namespace {

Result<json::Object> show_principal(const Call& call) {
  return json::Object()
      .set("role", call.principal.role)
      .set_or_null("user", call.principal.user)
      .set_or_null("name", call.principal.name)
      .set_or_null("token_id", call.principal.token);
}

}  // namespace

Routes identity_routes() {
  using enum access::Role;
  return {{.method = "GET",
           .path = "/me",
           .summary = "Show whom the token stands for.",
           .roles = {user, reviewer, operator_, admin, agent, guest},
           .answer = Schema::object({{"role", Schema::choice<access::Role>()},
                                     {"user", Schema::text().or_null()},
                                     {"name", Schema::text().or_null()},
                                     {"token_id", Schema::text().or_null()}}),
           .handler = show_principal}};
}

}  // namespace seamline::api
