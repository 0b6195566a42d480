#include "timeline/call_context.h"

#include "api/route.h"
#include "api/services.h"

namespace seamline::api {
namespace {

Result<json::Object> show_call_context(const Call& call) {
  const ApprovalId id(call.id);
  return call.core.store().database().read([&](store::Reader& reader) -> Result<json::Object> {
    const auto approval = call.core.approvals().find(reader, id);
    if (!approval || approval->kind != access::ApprovalKind::call ||
        !access::may_see(call.principal, *approval)) {
      return fail(access::no_such_approval(id));
    }
    const bool waits_for_reviewer = approval->approver == policy::Approver::reviewer &&
                                    approval->status == access::ApprovalStatus::pending;
    if (call.principal.role == access::Role::reviewer && !waits_for_reviewer) {
      return fail(ErrorKind::forbidden,
                  "a reviewer sees the turns around a call only while it waits for a reviewer");
    }
    return json::Object().set(
        "turns", timeline::turns_around(timeline_services(call.core), reader, *approval));
  });
}

}  // namespace

Routes call_context_routes() {
  const Schema made = Schema::object({{"tool", Schema::text()}, {"arguments", Schema::any()}});
  const Schema turn = Schema::object(
      {{"id", Schema::text()},
       {"turn", Schema::integer()},
       {"at", Schema::time()},
       {"role", Schema::text()},
       {"origin", Schema::text()},
       {"untrusted", Schema::boolean()},
       {"text", Schema::text()},
       {"calls", Schema::list(made).described("Those that were released.")},
       {"has_call", Schema::boolean().described("The held call was made here, or right after.")}});
  return {{.method = "GET",
           .path = "/approvals/{id}/context",
           .summary = "Read the turns around a held call.",
           .roles = {access::Role::user, access::Role::reviewer, access::Role::admin},
           .answer = Schema::object({{"turns", Schema::list(turn)}}),
           .handler = show_call_context}};
}

}  // namespace seamline::api
