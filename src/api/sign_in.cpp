#include "access/sign_in.h"

#include "api/route.h"

namespace seamline::api {
namespace {

Result<json::Object> create_link(const Call& call) {
  const auto role = call.arguments.choice<access::Role>("role").value_or(access::Role::user);
  const auto link = access::SignIn(call.core.store(), call.core.log(), call.core.tokens())
                        .create_link(role, UserName(call.arguments.text("user")), call.principal,
                                     call.arguments.text("name"));
  if (!link) return fail(link.error());
  return json::Object()
      .set("url", link->url(call.core.policy().public_url))
      .set("expires_at", link->expires_at);
}

}  // namespace

Routes sign_in_routes() {
  return {{.method = "POST",
           .path = "/sign-in-links",
           .summary = "Make a link that signs in to the panel, once.",
           .roles = {access::Role::admin},
           .body = {user_field(),
                    {.name = "role", .choices = {"user", "reviewer", "operator", "admin"}},
                    {.name = "name", .description = "What the record calls anyone but a user."}},
           .answer = Schema::object(
               {{"url", Schema::text().described("Only a path unless server.public_url is set.")},
                {"expires_at", Schema::time()}}),
           .handler = create_link}};
}

}  // namespace seamline::api
