#include "api/route.h"
#include "base/fields.h"
#include "ledger/queries.h"

namespace seamline::api {
namespace {

Result<json::Object> show_activity(const Call& call) {
  const auto user = call.user_if_any();
  if (!user) return fail(user.error());
  const bool sees_users =
      call.principal.role == access::Role::admin || !call.principal.user.empty();
  if (*user && !sees_users) {
    return fail(ErrorKind::forbidden, "this role sees the activity of all users together");
  }
  store::Store& store = call.core.store();
  // A position would tell how much other users do.
  const auto mark = [&](std::int64_t position) {
    return store.keys().lookup_hash(pack("activity", position));
  };
  return store.database().read([&](store::Reader& reader) {
    const auto last = call.core.log().list(reader, {.user = *user, .limit = 1});
    const Owner owner = *user ? store.codec().owner_of(**user) : Owner();
    return json::Object()
        .set("log", mark(last.empty() ? 0 : last.front().entry.position))
        .set("turns", mark(ledger::queries::newest_turn_position(reader, owner)));
  });
}

}  // namespace

Routes activity_routes() {
  using enum access::Role;
  return {{.method = "GET",
           .path = "/activity",
           .summary = "Give two marks, which change with each audit event and with each new turn.",
           .roles = {user, reviewer, operator_, admin},
           .query = {user_field()},
           .answer = Schema::object({{"log", Schema::text()}, {"turns", Schema::text()}}),
           .handler = show_activity}};
}

}  // namespace seamline::api
