#include "upkeep/users.h"

#include "api/route.h"
#include "api/services.h"
#include "base/text.h"
#include "upkeep/erasure.h"

namespace seamline::api {
namespace {

using access::Role;
using S = Schema;

constexpr std::int64_t kUsualUsers = 100;
constexpr std::int64_t kMostUsers = 1'000'000;

Result<json::Object> list_users(const Call& call) {
  const std::string wanted = text::fold(call.arguments.text("q"));
  const std::int64_t limit = call.arguments.integer("limit").value_or(kUsualUsers);
  json::Array users;
  const std::string after(call.arguments.text("after"));
  std::int64_t total = 0;
  std::int64_t listed = 0;
  for (const UserName& user : upkeep::list_users(upkeep_services(call.core))) {
    if (!text::contains(text::fold(user.str()), wanted)) continue;
    ++total;
    if (user.str() > after && ++listed <= limit) users.add(json::Object().set("user", user));
  }
  return json::Object().set("users", users).set("total", total);
}

Result<json::Object> erase_user(const Call& call) {
  const UserName user(call.id);
  if (!call.principal.may_name(user)) {
    return fail(ErrorKind::forbidden, "this token is bound to another user");
  }
  return upkeep::erase_user(upkeep_services(call.core), call.principal, user,
                            call.arguments.text("reason"))
      .map([](const upkeep::Erasure& erasure) { return upkeep::to_json(erasure); });
}

}  // namespace

Routes user_routes() {
  const S copy = S::object({{"place", S::text()}, {"note", S::text()}});
  return {
      {.method = "GET",
       .path = "/users",
       .summary = "List the users of whom something is stored, by name.",
       .roles = {Role::admin},
       .query = {{.name = "q", .description = "Part of a name."},
                 {.name = "after", .description = "The last name of the page before."},
                 {.name = "limit", .type = Field::Type::integer, .min = 1, .max = kMostUsers}},
       .answer = S::object(
           {{"users", S::list(S::object({{"user", S::text()}}))}, {"total", S::integer()}}),
       .handler = list_users},
      {.method = "DELETE",
       .path = "/users/{user}",
       .is_heavy = true,
       .summary = "Erase all of a user's text and tokens, for good.",
       .roles = {Role::user, Role::admin},
       .query = {Field{"reason"}},
       .answer = S::object({{"status", S::choice({"erased"})},
                            {"rows", S::map(S::integer())},
                            {"events", S::integer()},
                            {"purged", S::boolean()},
                            {"not_reached", S::list(copy)}})
                     .named("Erasure"),
       .handler = erase_user},
  };
}

}  // namespace seamline::api
