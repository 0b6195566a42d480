#include "api/page.h"
#include "api/route.h"
#include "api/services.h"
#include "transfer/diff.h"

namespace seamline::api {
namespace {

using access::Role;
using transfer::Snapshot;
using S = Schema;

Result<json::Object> list_snapshots(const Call& call) {
  const auto user = call.user();
  if (!user) return fail(user.error());
  const Page page(call.arguments);
  const auto snapshots = call.core.store().database().read([&](store::Reader& reader) {
    return transfer::list_snapshots(transfer_services(call.core), reader, *user, page.before(),
                                    page.items_to_fetch());
  });
  return page.answer("snapshots", snapshots, &Snapshot::number,
                     [](const Snapshot& snapshot) { return transfer::to_json(snapshot); });
}

Result<json::Object> take_snapshot(const Call& call) {
  const auto user = call.user();
  if (!user) return fail(user.error());
  return transfer::take_snapshot(transfer_services(call.core), *user,
                                 transfer::SnapshotCause::manual, call.abandoned)
      .map([](const Snapshot& snapshot) { return transfer::to_json(snapshot); });
}

Result<json::Object> show_diff(const Call& call) {
  const auto user = call.user();
  if (!user) return fail(user.error());
  return transfer::compare(transfer_services(call.core), *user, call.arguments.text("from"),
                           call.arguments.text("to"))
      .map([](const transfer::Diff& diff) { return transfer::to_json(diff); });
}

S difference_schema() {
  const S maybe_text = S::text().or_null();
  const S step = S::object({{"changed_at", S::time()},
                            {"action", maybe_text},
                            {"changed_by", maybe_text},
                            {"approved_by", maybe_text},
                            {"reason", maybe_text},
                            {"conversation", maybe_text},
                            {"by_user", S::boolean()}});
  return S::object(
      {{"change", S::choice<transfer::Difference>()},
       {"memory_id", S::text()},
       {"namespace", S::text()},
       {"key", maybe_text},
       {"old_value", S::any()},
       {"new_value", S::any()},
       {"old_version", S::integer().or_null()},
       {"new_version", S::integer().or_null()},
       {"settings", S::map(S::any()).described(
                        "The new trust, key, always_recalled or expires_at, where they differ.")},
       {"by_user", S::boolean().described("The user made or approved every step.")},
       {"steps", S::list(step)}});
}

}  // namespace

Routes snapshot_routes() {
  const std::vector people{Role::user, Role::admin};
  const S snapshot = S::object({{"id", S::text()},
                                {"user", S::text()},
                                {"cause", S::choice<transfer::SnapshotCause>()},
                                {"taken_at", S::time()},
                                {"memories", S::integer()}})
                         .named("Snapshot");
  return {
      {.method = "GET",
       .path = "/snapshots",
       .summary = "List a user's snapshots, newest first.",
       .roles = people,
       .query = Page::fields({user_field()}),
       .answer = S::page("snapshots", snapshot),
       .handler = list_snapshots},
      {.method = "POST",
       .path = "/snapshots",
       .is_heavy = true,
       .summary = "Take a snapshot of a user's memories.",
       .roles = people,
       .body = {user_field()},
       .answer = snapshot,
       .handler = take_snapshot},
      {.method = "GET",
       .path = "/memory-diff",
       .is_heavy = true,
       .summary = "Compare two snapshots, or one with now, and mark what the user didn't change.",
       .roles = people,
       .query = {user_field(),
                 {.name = "from",
                  .description = "A snapshot's id, or a time or a date for the last one by then. "
                                 "By default, the newest."},
                 {.name = "to", .description = "The same. By default, now."}},
       .answer = S::object({{"from", snapshot},
                            {"to", snapshot.or_null()},
                            {"not_by_user", S::integer()},
                            {"changes", S::list(difference_schema())}})
                     .named("MemoryDiff"),
       .handler = show_diff},
  };
}

}  // namespace seamline::api
