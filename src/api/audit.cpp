#include "api/page.h"
#include "api/route.h"
#include "base/text.h"

namespace seamline::api {
namespace {

json::Object to_json(const audit::Record& record) {
  const audit::Entry& entry = record.entry;
  // The columns of an edited row can hold any bytes, and the answer must stay JSON.
  return json::Object()
      .set("position", entry.position)
      .set("seq", entry.seq)
      .set("changed_at", entry.at)
      .set_or_null("user", record.user)
      .set("action", text::printable(entry.action))
      .set_or_null("subject", text::printable(entry.subject))
      .set("outcome", text::printable(entry.outcome))
      .set_or_null("changed_by", record.changed_by)
      .set_or_null("reason", record.reason)
      .set("intact", record.intact)
      .set("details", record.intact ? json::Raw{record.details} : json::kNull);
}

Result<json::Object> list_events(const Call& call) {
  const auto user = call.user_if_any();
  if (!user) return fail(user.error());
  const Page page(call.arguments);
  const audit::Query query{.user = *user,
                           .subject = call.arguments.text("subject"),
                           .before = page.before(),
                           .limit = page.items_to_fetch()};
  const auto records = call.core.store().database().read(
      [&](store::Reader& reader) { return call.core.log().list(reader, query); });
  return page.answer(
      "events", records, [](const audit::Record& record) { return record.entry.position; },
      to_json);
}

}  // namespace

Routes audit_routes() {
  return {{.method = "GET",
           .path = "/audit",
           .roles = {access::Role::user, access::Role::admin},
           .query = Page::fields({user_field(), {"subject"}}),
           .handler = list_events}};
}

}  // namespace seamline::api
