#include <fmt/core.h>

#include "api/grants.h"
#include "api/page.h"
#include "api/route.h"
#include "api/services.h"
#include "guard/decisions.h"
#include "guard/held_call.h"
#include "timeline/timeline.h"

namespace seamline::api {
namespace {

using access::Approval;
using access::ApprovalKind;
using access::Role;

constexpr std::size_t kMostDecisions = 1000;

json::Object approval_json(const Approval& approval) {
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
  return page.answer("approvals", approvals, &Approval::position, approval_json);
}

// What "always allow" would grant.
json::Array grantable_of(const Approval& approval, const language::SecretScanner& secrets) {
  json::Array values;
  for (const auto& [argument, value] : guard::decode_held_call(approval.payload).grantable) {
    values.add(json::Object()
                   .set("argument", argument)
                   .set("value", secrets.keeping_card_endings().mask(value)));
  }
  return values;
}

Result<json::Object> show_approval(const Call& call) {
  const ApprovalId id(call.id);
  return call.core.store().database().read([&](store::Reader& reader) -> Result<json::Object> {
    const auto approval = call.core.approvals().find(reader, id);
    if (!approval || !access::may_see(call.principal, *approval)) {
      return fail(access::no_such_approval(id));
    }
    if (approval->kind != ApprovalKind::call) return approval_json(*approval);
    return approval_json(*approval)
        .set("evidence", timeline::evidence_for(timeline_services(call.core), reader, *approval))
        .set("grantable", grantable_of(*approval, call.core.secrets()));
  });
}

Result<json::Object> decide(const Call& call, bool approve) {
  const bool always = call.arguments.boolean("always").value_or(false);
  const bool here = call.arguments.boolean("conversation").value_or(false);
  if (always && here) return fail(ErrorKind::invalid, R"(give either "always" or "conversation")");
  const auto decision = guard::decide(call.core, call.principal, ApprovalId(call.id), approve,
                                      call.arguments.text("reason"),
                                      always ? guard::Extent::always
                                      : here ? guard::Extent::conversation
                                             : guard::Extent::once);
  if (!decision) return fail(decision.error());
  json::Array grants;
  for (const access::Grant& grant : decision->grants)
    grants.add(grant_json(grant, call.core.secrets()));
  json::Object answer = approval_json(decision->approval).set("grants", grants);
  if (decision->memory) answer.set("memory", memory::to_json(*decision->memory));
  return answer;
}

template <auto take_back>
Result<json::Object> take_back_decision(const Call& call) {
  return take_back(call.core, call.principal, ApprovalId(call.id), call.arguments.text("reason"))
      .map(approval_json);
}

json::Object refusal_json(const Error& error) {
  const std::string_view usual = error.kind == ErrorKind::not_found ? "not_found" : "forbidden";
  return json::Object()
      .set("code", error.code.empty() ? usual : error.code)
      .set("message", error.message);
}

// Those that are named, or with `all` the newest that wait.
Result<std::vector<std::string>> chosen_ids(const Call& call) {
  std::vector<std::string> ids = call.arguments.texts("ids");
  if (ids.empty() != call.arguments.boolean("all").value_or(false)) {
    return fail(ErrorKind::invalid, "give either some \"ids\", or \"all\": true");
  }
  if (ids.size() > kMostDecisions) {
    return fail(ErrorKind::too_large,
                fmt::format("\"ids\" has {} entries; send at most {} at a time", ids.size(),
                            kMostDecisions));
  }
  if (!ids.empty()) return ids;
  const auto user = call.user_if_any();
  if (!user) return fail(user.error());
  const access::ApprovalQuery query{.user = *user,
                                    .kind = call.arguments.choice<ApprovalKind>("kind"),
                                    .status = access::ApprovalStatus::pending,
                                    .limit = kMostDecisions};
  call.core.store().database().read([&](store::Reader& reader) {
    for (const Approval& approval : call.core.approvals().list(reader, query)) {
      if (access::check_may_decide(call.principal, approval)) ids.push_back(approval.id.str());
    }
  });
  return ids;
}

// Each is decided on its own, in the order given: one that has gone stale mustn't stop the rest.
Result<json::Object> decide_many(const Call& call) {
  const auto ids = chosen_ids(call);
  if (!ids) return fail(ids.error());
  const std::string reason = call.arguments.text("reason");
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  json::Array results;
  std::size_t decided = 0;
  for (const std::string& id : *ids) {
    const auto decision = guard::decide(call.core, call.principal, ApprovalId(id),
                                        call.arguments.text("decision") == "approve", reason);
    json::Object result = json::Object().set("id", id);
    if (decision) {
      ++decided;
      result.set("status", decision->approval.status).set("error", json::kNull);
    } else {
      result.set("status", json::kNull).set("error", refusal_json(decision.error()));
    }
    results.add(result);
  }
  return json::Object()
      .set("decided", decided)
      .set("failed", ids->size() - decided)
      .set("results", results);
}

Schema approval_schema() {
  const Schema maybe_text = Schema::text().or_null();
  return Schema::object({{"id", Schema::text()},
                         {"user", Schema::text()},
                         {"kind", Schema::choice<ApprovalKind>()},
                         {"status", Schema::choice<access::ApprovalStatus>()},
                         {"approver", Schema::choice<policy::Approver>()},
                         {"scope", maybe_text.described("The id of its conversation or memory.")},
                         {"summary", Schema::text()},
                         {"reason", Schema::text()},
                         {"details", Schema::map(Schema::any())},
                         {"asked_by", Schema::text()},
                         {"created_at", Schema::time()},
                         {"expires_at", Schema::time()},
                         {"decided_at", Schema::time().or_null()},
                         {"decided_by", maybe_text},
                         {"decision_reason", maybe_text}})
      .named("Approval");
}

Schema explained_schema() {
  const Schema maybe_text = Schema::text().or_null();
  const Schema evidence = Schema::object({{"rule", Schema::text()},
                                          {"argument", maybe_text},
                                          {"value", maybe_text},
                                          {"conversation", Schema::text()},
                                          {"turn", Schema::integer().or_null()},
                                          {"turn_id", maybe_text},
                                          {"origin", maybe_text},
                                          {"tool", maybe_text},
                                          {"at", Schema::time().or_null()},
                                          {"before", maybe_text},
                                          {"match", maybe_text},
                                          {"after", maybe_text}});
  const Schema value = Schema::object({{"argument", Schema::text()}, {"value", Schema::text()}});
  return approval_schema().with({{"evidence", Schema::list(evidence).optional()},
                                 {"grantable", Schema::list(value).optional()}});
}

Schema decisions_schema() {
  const Schema error = Schema::object({{"code", Schema::text()}, {"message", Schema::text()}});
  const Schema result = Schema::object(
      {{"id", Schema::text()}, {"status", Schema::text().or_null()}, {"error", error.or_null()}});
  return Schema::object({{"decided", Schema::integer()},
                         {"failed", Schema::integer()},
                         {"results", Schema::list(result)}});
}

}  // namespace

Routes approval_routes() {
  const std::vector readers{Role::user, Role::reviewer, Role::admin, Role::agent};
  const std::vector deciders{Role::user, Role::reviewer, Role::admin};
  const Schema decided =
      approval_schema().with({{"grants", Schema::list(grant_schema())},
                              {"memory", Schema::map(Schema::any()).optional()}});
  return {
      {.method = "GET",
       .path = "/approvals",
       .summary = "List held calls and changes to memories, newest first.",
       .roles = readers,
       .query = Page::fields({user_field(),
                              choice_of<access::ApprovalStatus>("status"),
                              choice_of<ApprovalKind>("kind"),
                              {"scope"}}),
       .answer = Schema::page("approvals", approval_schema()),
       .handler = list_approvals},
      {.method = "GET",
       .path = "/approvals/{id}",
       .summary = "Read an approval. A held call comes with the passages that its values are from.",
       .roles = readers,
       .answer = explained_schema(),
       .handler = show_approval},
      {.method = "POST",
       .path = "/approvals/{id}/approve",
       .summary = "Let a held call through once, or apply a change to a memory.",
       .roles = deciders,
       .body = {Field{"reason"},
                {.name = "always",
                 .type = Field::Type::boolean,
                 .description = "Also grant the values for which the call was held."},
                {.name = "conversation",
                 .type = Field::Type::boolean,
                 .description = "Grant them for the call's conversation only."}},
       .answer = decided,
       .handler = [](const Call& call) { return decide(call, true); }},
      {.method = "POST",
       .path = "/approvals/{id}/reject",
       .summary = "Refuse a held call or a change to a memory.",
       .roles = deciders,
       .body = {Field{"reason"}},
       .answer = decided,
       .handler = [](const Call& call) { return decide(call, false); }},
      {.method = "POST",
       .path = "/approvals/{id}/withdraw",
       .summary = "Reject an approved call that hasn't run, and withdraw its grants.",
       .roles = deciders,
       .body = {Field{"reason"}},
       .answer = approval_schema(),
       .handler = take_back_decision<guard::withdraw_approval>},
      {.method = "POST",
       .path = "/approvals/{id}/reopen",
       .summary = "Make what was rejected wait again, until it expires.",
       .roles = deciders,
       .body = {Field{"reason"}},
       .answer = approval_schema(),
       .handler = take_back_decision<guard::reopen_approval>},
      {.method = "POST",
       .path = "/decisions",
       .summary = "Approve or reject up to 1000 approvals, each on its own.",
       .roles = deciders,
       .body = {Field{"ids", Field::Type::texts},
                {.name = "all",
                 .type = Field::Type::boolean,
                 .description = "In place of ids: all that wait for you, of this user and kind."},
                user_field(),
                choice_of<ApprovalKind>("kind"),
                {.name = "decision", .is_required = true, .choices = {"approve", "reject"}},
                Field{"reason"}},
       .answer = decisions_schema(),
       .handler = decide_many},
  };
}

}  // namespace seamline::api
