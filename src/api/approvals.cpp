#include "api/page.h"
#include "api/route.h"
#include "guard/decisions.h"

namespace seamline::api {
namespace {

using access::Approval;
using access::ApprovalKind;
using access::Role;

json::Object to_json(const Approval& approval) {
  const auto decided_at =
      approval.decided_by.empty() ? std::nullopt : std::optional(approval.decided_at);
  return json::Object()
      .set("id", approval.id)
      .set("user", approval.user)
      .set("kind", approval.kind)
      .set("status", approval.status)
      .set("approver", approval.approver)
      .set_or_null("scope", approval.scope)
      .set("summary", approval.summary)
      .set("reason", approval.reason)
      .set("details", json::Raw{approval.details})
      .set("asked_by", approval.asked_by)
      .set("created_at", approval.created_at)
      .set("expires_at", approval.expires_at)
      .set("decided_at", decided_at)
      .set_or_null("decided_by", approval.decided_by)
      .set_or_null("decision_reason", approval.decision_reason);
}

Result<json::Object> list_approvals(const Call& call) {
  const auto user = call.user_if_any();
  if (!user) return fail(user.error());
  if (!*user && call.principal.role == Role::agent) return fail(call.user().error());
  const Page page(call.arguments);
  access::ApprovalQuery query{.user = *user,
                              .kind = call.arguments.choice<ApprovalKind>("kind"),
                              .status = call.arguments.choice<access::ApprovalStatus>("status"),
                              .scope = call.arguments.text("scope"),
                              .before = page.before(),
                              .limit = page.items_to_fetch()};
  if (call.principal.role == Role::reviewer) {
    if (query.kind == ApprovalKind::memory) {
      return fail(ErrorKind::forbidden, "a reviewer sees only held calls");
    }
    query.kind = ApprovalKind::call;
  }
  const auto approvals = call.core.store().database().read(
      [&](store::Reader& reader) { return call.core.approvals().list(reader, query); });
  return page.answer("approvals", approvals, &Approval::position, to_json);
}

Result<json::Object> show_approval(const Call& call) {
  const ApprovalId id(call.id);
  const auto approval = call.core.store().database().read(
      [&](store::Reader& reader) { return call.core.approvals().find(reader, id); });
  if (!approval || !access::may_see(call.principal, *approval)) {
    return fail(access::no_such_approval(id));
  }
  return to_json(*approval);
}

Result<json::Object> decide(const Call& call, bool approve) {
  const auto decision = guard::decide(call.core, call.principal, ApprovalId(call.id), approve,
                                      call.arguments.text("reason"));
  if (!decision) return fail(decision.error());
  json::Object answer = to_json(decision->approval);
  if (decision->memory) answer.set("memory", memory::to_json(*decision->memory));
  return answer;
}

}  // namespace

Routes approval_routes() {
  const std::vector readers{Role::user, Role::reviewer, Role::admin, Role::agent};
  const std::vector deciders{Role::user, Role::reviewer, Role::admin};
  return {
      {.method = "GET",
       .path = "/approvals",
       .roles = readers,
       .query = Page::fields({user_field(),
                              choice_of<access::ApprovalStatus>("status"),
                              choice_of<ApprovalKind>("kind"),
                              {"scope"}}),
       .handler = list_approvals},
      {.method = "GET", .path = "/approvals/{id}", .roles = readers, .handler = show_approval},
      {.method = "POST",
       .path = "/approvals/{id}/approve",
       .roles = deciders,
       .body = {Field{"reason"}},
       .handler = [](const Call& call) { return decide(call, true); }},
      {.method = "POST",
       .path = "/approvals/{id}/reject",
       .roles = deciders,
       .body = {Field{"reason"}},
       .handler = [](const Call& call) { return decide(call, false); }},
  };
}

}  // namespace seamline::api
