#include "api/grants.h"

#include "api/page.h"
#include "api/route.h"
#include "base/text.h"

namespace seamline::api {
namespace {

using access::Grant;

std::string_view grant_status(const Grant& grant) {
  return grant.withdrawn ? "withdrawn" : "active";
}

Result<Grant> find_grant(const Call& call, store::Reader& reader) {
  auto grant = call.core.grants().find(reader, GrantId(call.id));
  if (!grant || !call.principal.may_name(grant->user)) {
    return fail(ErrorKind::not_found, "no grant has the id " + text::printable(call.id));
  }
  return std::move(*grant);
}

Result<json::Object> list_grants(const Call& call) {
  const auto user = call.user_if_any();
  if (!user) return fail(user.error());
  const Page page(call.arguments);
  const std::string status = call.arguments.text("status");
  auto grants = call.core.store().database().read(
      [&](store::Reader& reader) { return call.core.grants().list(reader, *user); });
  std::erase_if(grants, [&](const Grant& grant) {
    return grant.position >= page.before().value_or(INT64_MAX) ||
           (!status.empty() && status != grant_status(grant));
  });
  return page.answer("grants", grants, &Grant::position,
                     [&](const Grant& grant) { return grant_json(grant, call.core.secrets()); });
}

Result<json::Object> show_grant(const Call& call) {
  return call.core.store()
      .database()
      .read([&](store::Reader& reader) { return find_grant(call, reader); })
      .map([&](const Grant& grant) { return grant_json(grant, call.core.secrets()); });
}

// If the call hasn't run yet, its approval would still let the value pass once.
void retire_approval_of(const Call& call, store::Transaction& transaction, const Grant& grant) {
  auto approval = call.core.approvals().find(transaction, grant.approval);
  if (!approval || approval->status != access::ApprovalStatus::approved) return;
  call.core.approvals().settle(transaction, *approval, access::ApprovalStatus::stale,
                               call.principal.label(), "its grant was withdrawn");
}

Result<json::Object> withdraw_grant(const Call& call) {
  const std::string reason = call.arguments.text("reason");
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  const auto withdraw = [&](store::Transaction& transaction) {
    auto grant = find_grant(call, transaction);
    if (grant && !grant->withdrawn) {
      call.core.grants().set_withdrawn(transaction, *grant, true, call.principal.label(), reason);
      retire_approval_of(call, transaction, *grant);
    }
    return grant;
  };
  return call.core.store().database().write(withdraw).map(
      [&](const Grant& grant) { return grant_json(grant, call.core.secrets()); });
}

}  // namespace

json::Object grant_json(const Grant& grant, const language::SecretScanner& secrets) {
  return json::Object()
      .set("id", grant.id)
      .set("user", grant.user)
      .set("tool", grant.tool)
      .set("argument", grant.argument)
      .set("value", secrets.keeping_card_endings().mask(grant.value))
      .set("status", grant_status(grant))
      .set_or_null("conversation", grant.conversation)
      .set("conversation_only", grant.is_for_conversation)
      .set_or_null("approval_id", grant.approval)
      .set("given_by", grant.given_by)
      .set("given_at", grant.given_at);
}

Schema grant_schema() {
  return Schema::object({{"id", Schema::text()},
                         {"user", Schema::text()},
                         {"tool", Schema::text()},
                         {"argument", Schema::text()},
                         {"value", Schema::text()},
                         {"status", Schema::choice({"active", "withdrawn"})},
                         {"conversation", Schema::text().or_null()},
                         {"conversation_only", Schema::boolean()},
                         {"approval_id", Schema::text().or_null()},
                         {"given_by", Schema::text()},
                         {"given_at", Schema::time()}})
      .named("Grant");
}

Routes grant_routes() {
  const std::vector people{access::Role::user, access::Role::admin};
  return {
      {.method = "GET",
       .path = "/grants",
       .summary = "List the values that are always allowed, newest first.",
       .roles = people,
       .query =
           Page::fields({user_field(), {.name = "status", .choices = {"active", "withdrawn"}}}),
       .answer = Schema::page("grants", grant_schema()),
       .handler = list_grants},
      {.method = "GET",
       .path = "/grants/{id}",
       .summary = "Read a grant.",
       .roles = people,
       .answer = grant_schema(),
       .handler = show_grant},
      {.method = "DELETE",
       .path = "/grants/{id}",
       .summary = "Withdraw a grant, so that its value is judged like any other.",
       .roles = people,
       .query = {Field{"reason"}},
       .answer = grant_schema(),
       .handler = withdraw_grant},
  };
}

}  // namespace seamline::api
