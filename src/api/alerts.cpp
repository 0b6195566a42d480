#include "audit/alerts.h"

#include "api/page.h"
#include "api/route.h"
#include "base/text.h"

namespace seamline::api {
namespace {

using access::Role;
using audit::Alert;
using S = Schema;

audit::Alerts alerts_of(const Call& call) {
  return {call.core.store(), call.core.log()};
}

audit::Audience audience_of(const Call& call) {
  return call.principal.is_the_user() ? audit::Audience::user : audit::Audience::admins;
}

auto alert_json(const Call& call) {
  return [audience = audience_of(call)](const Alert& alert) {
    return audit::to_json(alert, audience);
  };
}

Result<Alert> find_alert(const Call& call, store::Reader& reader) {
  auto alert = alerts_of(call).find(reader, call.id);
  if (!alert || !call.principal.may_name(alert->user)) {
    return fail(ErrorKind::not_found, "no alert has the id " + text::printable(call.id));
  }
  return std::move(*alert);
}

Result<json::Object> list_alerts(const Call& call) {
  const auto user = call.user_if_any();
  if (!user) return fail(user.error());
  const Page page(call.arguments);
  const audit::AlertQuery query{*user,
                                call.arguments.choice<audit::AlertKind>("kind"),
                                call.arguments.choice<audit::AlertStatus>("status"),
                                page.before(),
                                page.items_to_fetch(),
                                audience_of(call)};
  const auto alerts = call.core.store().database().read(
      [&](store::Reader& reader) { return alerts_of(call).list(reader, query); });
  return page.answer("alerts", alerts, &Alert::position, alert_json(call));
}

Result<json::Object> show_alert(const Call& call) {
  return call.core.store().database().read(
      [&](store::Reader& reader) { return find_alert(call, reader).map(alert_json(call)); });
}

template <audit::AlertStatus status>
Result<json::Object> mark_alert(const Call& call) {
  const std::string reason = call.arguments.text("reason");
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  return call.core.store().database().write([&](store::Transaction& transaction) {
    return find_alert(call, transaction).map([&](Alert alert) {
      alerts_of(call).set_status(transaction, alert, audience_of(call), status,
                                 call.principal.label(), reason);
      return alert_json(call)(alert);
    });
  });
}

}  // namespace

Routes alert_routes() {
  const std::vector people{Role::user, Role::admin};
  const S alert = S::object({{"id", S::text()},
                             {"user", S::text().or_null()},
                             {"kind", S::choice<audit::AlertKind>()},
                             {"status", S::choice<audit::AlertStatus>()},
                             {"subject", S::text().or_null()},
                             {"summary", S::text()},
                             {"details", S::map(S::any())},
                             {"created_at", S::time()},
                             {"acknowledged_at", S::time().or_null()},
                             {"acknowledged_by", S::text().or_null()}})
                      .named("Alert");
  return {
      {.method = "GET",
       .path = "/alerts",
       .summary = "List alerts, newest first.",
       .roles = people,
       .query = Page::fields({user_field(), choice_of<audit::AlertStatus>("status"),
                              choice_of<audit::AlertKind>("kind")}),
       .answer = S::page("alerts", alert),
       .handler = list_alerts},
      {.method = "GET",
       .path = "/alerts/{id}",
       .summary = "Show an alert.",
       .roles = people,
       .answer = alert,
       .handler = show_alert},
      {.method = "POST",
       .path = "/alerts/{id}/acknowledge",
       .summary = "Mark an alert as seen: by its user, or by the admins.",
       .roles = people,
       .body = {Field{"reason"}},
       .answer = alert,
       .handler = mark_alert<audit::AlertStatus::acknowledged>},
      {.method = "POST",
       .path = "/alerts/{id}/reopen",
       .summary = "Take an acknowledgement back.",
       .roles = people,
       .body = {Field{"reason"}},
       .answer = alert,
       .handler = mark_alert<audit::AlertStatus::open>},
  };
}

}  // namespace seamline::api
