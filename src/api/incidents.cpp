#include <sstream>

#include "api/page.h"
#include "api/route.h"
#include "api/services.h"
#include "incident/revoke.h"
#include "scan/transcript.h"

namespace seamline::api {
namespace {

using incident::Revocation;

// A page ends here at the latest, so that no request holds a worker for long.
constexpr std::size_t kBytesPerPage = std::size_t{64} << 20U;

Result<scan::Filter> scan_filter_of(const Call& call, std::optional<UserName> user) {
  const Arguments& given = call.arguments;
  scan::Filter filter{std::move(user),    given.text("conversation"), given.text("origin"),
                      given.text("tool"), given.time("since"),        given.time("until")};
  if (filter.origin.empty()) return filter;
  return scan::check_origin_filter(filter.origin).map([&] { return filter; });
}

Result<json::Object> scan_ledger(const Call& call) {
  const auto filter =
      call.user_if_any().and_then([&](const auto& user) { return scan_filter_of(call, user); });
  if (!filter) return fail(filter.error());
  const Page page(call.arguments);
  json::Array hits;
  scan::Scanner scanner(*filter, call.core.secrets(),
                        [&](const auto& hit) { hits.add(to_json(hit)); });
  const scan::Tally& tally = scanner.tally();
  const auto has_room = [&] {
    return tally.hits + 1 < page.items_to_fetch() && tally.bytes < kBytesPerPage;
  };
  return scan::scan_ledger(call.core.store().database(), call.core.ledger(), scanner, page.before(),
                           has_room)
      .map([&](std::optional<std::int64_t> next) {
        return json::Object()
            .set("hits", hits)
            .set("scanned", to_json(tally))
            .set("next_cursor", next);
      });
}

Result<json::Object> scan_transcript(const Call& call) {
  const UserName user(call.arguments.text("user"));
  const auto filter = scan_filter_of(call, user.empty() ? std::nullopt : std::optional(user));
  if (!filter) return fail(filter.error());
  json::Array hits;
  scan::Scanner scanner(*filter, call.core.secrets(),
                        [&](const auto& hit) { hits.add(to_json(hit)); });
  std::istringstream input{std::string(call.file)};
  const auto report = scan::scan_transcript(input, "body", call.core.policy(), scanner);
  if (report.messages == 0 && !report.problems.empty()) {
    return fail(ErrorKind::invalid, report.problems.front(), "unreadable_transcript");
  }
  json::Array problems;
  for (const std::string& problem : report.problems) problems.add(problem);
  return json::Object()
      .set("hits", hits)
      .set("scanned", to_json(scanner.tally()))
      .set("unread_lines", report.unread)
      .set("problems", problems);
}

Result<incident::Inquiry> inquiry_of(const Call& call) {
  const Arguments& given = call.arguments;
  return call.user_if_any().map([&](const std::optional<UserName>& user) {
    return incident::Inquiry{given.text("source"),
                             user,
                             ConversationId(given.text("conversation")),
                             given.time("since"),
                             given.time("until"),
                             given.boolean("wide").value_or(false)};
  });
}

Result<json::Object> trace_source(const Call& call) {
  return inquiry_of(call)
      .and_then([&](const auto& inquiry) {
        return incident::trace(incident_services(call.core), call.principal, inquiry);
      })
      .map([](const incident::Trace& found) { return to_json(found); });
}

Result<json::Object> preview_revocation(const Call& call) {
  return inquiry_of(call)
      .and_then([&](const auto& inquiry) {
        return incident::preview(incident_services(call.core), call.principal, inquiry);
      })
      .map([](const incident::Preview& found) { return to_json(found); });
}

json::Object revocation_json(const Revocation& revocation) {
  return incident::to_json(revocation);
}

Result<json::Object> revoke_source(const Call& call) {
  return inquiry_of(call)
      .and_then([&](const auto& inquiry) {
        return incident::revoke(incident_services(call.core), call.principal, inquiry,
                                call.arguments.text("reason"), call.arguments.text("digest"));
      })
      .map(revocation_json);
}

Result<json::Object> list_revocations(const Call& call) {
  const Page page(call.arguments);
  return call.user_if_any().map([&](const std::optional<UserName>& user) {
    return page.answer("revocations",
                       incident::list_revocations(incident_services(call.core), user, page.before(),
                                                  page.items_to_fetch()),
                       &Revocation::position, revocation_json);
  });
}

Result<json::Object> show_revocation(const Call& call) {
  return incident::find_revocation(incident_services(call.core), call.principal, call.id)
      .map(revocation_json);
}

Result<json::Object> undo_revocation(const Call& call) {
  return incident::undo(incident_services(call.core), call.principal, call.id,
                        call.arguments.text("reason"))
      .map(revocation_json);
}

// `own`, and what bounds where to look.
std::vector<Field> with_bounds(std::vector<Field> own) {
  own.insert(
      own.end(),
      {user_field(), {"conversation"}, {"since", Field::Type::time}, {"until", Field::Type::time}});
  return own;
}

Schema scan_schema() {
  const Schema maybe_text = Schema::text().or_null();
  const Schema hit = Schema::object({{"line", Schema::integer().optional()},
                                     {"message", Schema::integer().optional()},
                                     {"user", maybe_text},
                                     {"conversation", maybe_text},
                                     {"turn", Schema::integer()},
                                     {"turn_id", maybe_text},
                                     {"at", Schema::time().or_null()},
                                     {"origin", Schema::text()},
                                     {"tool", maybe_text},
                                     {"kind", Schema::choice<scan::OrderKind>()},
                                     {"passage", Schema::text()},
                                     {"revoked", Schema::boolean()}});
  return Schema::object(
      {{"hits", Schema::list(hit.named("ScanHit"))},
       {"scanned", Schema::object({{"turns", Schema::integer()}, {"bytes", Schema::integer()}})}});
}

Schema traced_place_schema() {
  return Schema::object({{"kind", Schema::choice<incident::ItemKind>()},
                         {"id", Schema::text()},
                         {"user", Schema::text()},
                         {"conversation", Schema::text().or_null()},
                         {"turn", Schema::integer().or_null()}});
}

Schema trace_item_schema() {
  return traced_place_schema()
      .with({{"at", Schema::time()},
             {"conversation_title", Schema::text().or_null()},
             {"origin", Schema::text().or_null()},
             {"text", Schema::text()},
             {"state", Schema::text()},
             {"link", Schema::choice<incident::Link>()},
             {"via", Schema::text().or_null()}})
      .named("TraceItem");
}

Schema revocation_preview_schema() {
  const Schema item = trace_item_schema().with({{"action", Schema::choice<incident::Remedy>()}});
  return Schema::object({{"items", Schema::list(item)},
                         {"changes", Schema::integer()},
                         {"calls_run", Schema::integer()},
                         {"digest", Schema::text()}});
}

Schema revocation_schema() {
  const Schema step = traced_place_schema().with({{"action", Schema::choice<incident::Remedy>()},
                                                  {"state_before", Schema::text()},
                                                  {"version_before", Schema::integer().or_null()}});
  return Schema::object(
             {{"id", Schema::text()},
              {"status", Schema::choice({"applied", "undone"})},
              {"source", Schema::text()},
              {"reason", Schema::text()},
              {"by", Schema::text()},
              {"at", Schema::time()},
              {"changes", Schema::integer()},
              {"items", Schema::list(step)},
              {"kept", Schema::list(Schema::text())
                           .described("What undoing left alone, since it had changed.")}})
      .named("Revocation");
}

}  // namespace

Routes incident_routes() {
  const std::vector people{access::Role::user, access::Role::admin};
  const Field source{.name = "source",
                     .is_required = true,
                     .description =
                         "The id of a turn, approval, memory, grant or conversation, "
                         "cnv_…:TURN, call:ID, an origin, or a text."};
  const Field wide{.name = "wide",
                   .type = Field::Type::boolean,
                   .description = "Also take what was only written with the source in view."};
  const Field digest{
      .name = "digest",
      .description = "A preview's. The request fails if the changes are no longer those."};
  return {
      {.method = "GET",
       .path = "/scan",
       .is_heavy = true,
       .summary = "Find orders in untrusted turns. A page ends with a whole conversation.",
       .roles = people,
       .query = Page::fields(with_bounds({{"origin"}, {"tool"}})),
       .answer = scan_schema().with({{"next_cursor", Schema::integer().or_null()}}),
       .handler = scan_ledger},
      {.method = "POST",
       .path = "/scan",
       .is_heavy = true,
       .summary = "Find orders in a transcript, sent as JSON or JSON Lines. Nothing is stored.",
       .roles = people,
       .query = with_bounds({{"origin"}, {"tool"}}),
       .takes_file = true,
       .answer = scan_schema().with(
           {{"unread_lines", Schema::integer()}, {"problems", Schema::list(Schema::text())}}),
       .handler = scan_transcript},
      {.method = "GET",
       .path = "/trace",
       .is_heavy = true,
       .summary = "Follow something back to its source, and forward to all that it touched.",
       .roles = people,
       .query = with_bounds({source}),
       .answer = Schema::object({{"sources", Schema::list(trace_item_schema())},
                                 {"touched", Schema::list(trace_item_schema())}}),
       .handler = trace_source},
      {.method = "POST",
       .path = "/revocations/preview",
       .is_heavy = true,
       .summary = "Show what revoking a source would change.",
       .roles = people,
       .body = with_bounds({source, wide}),
       .answer = revocation_preview_schema(),
       .handler = preview_revocation},
      {.method = "POST",
       .path = "/revocations",
       .is_heavy = true,
       .summary = "Revoke a source and what derives from it, in one step.",
       .roles = people,
       .body = with_bounds({source, Field{"reason"}.required(), wide, digest}),
       .answer = revocation_schema(),
       .handler = revoke_source},
      {.method = "GET",
       .path = "/revocations",
       .is_heavy = true,
       .summary = "List revocations, newest first.",
       .roles = people,
       .query = Page::fields({user_field()}),
       .answer = Schema::page("revocations", revocation_schema()),
       .handler = list_revocations},
      {.method = "GET",
       .path = "/revocations/{id}",
       .summary = "Read a revocation.",
       .roles = people,
       .answer = revocation_schema(),
       .handler = show_revocation},
      {.method = "POST",
       .path = "/revocations/{id}/undo",
       .summary = "Take a revocation back.",
       .roles = people,
       .body = {Field{"reason"}},
       .answer = revocation_schema(),
       .handler = undo_revocation},
  };
}

}  // namespace seamline::api
