#include "api/page.h"
#include "api/route.h"
#include "api/services.h"
#include "transfer/exports.h"
#include "upkeep/verification.h"

namespace seamline::api {
namespace {

using access::Role;
using S = Schema;

constexpr std::string_view kAuditCsv = "text/csv";
constexpr std::string_view kAuditLines = "application/jsonl";

Result<audit::Labels> labels_in(const std::string& written) {
  audit::Labels labels;
  if (written.empty()) return labels;
  const auto parsed = json::Document::parse(written);
  if (!parsed || !parsed->root().is_object()) {
    return fail(ErrorKind::invalid,
                R"("labels" must be a JSON object, as {"outcome:held": "kept"})", "invalid_field");
  }
  for (const json::Value label : parsed->root()) labels.emplace(label.key(), label.text());
  return labels;
}

Result<audit::Query> audit_query_of(const Call& call) {
  const Arguments& arguments = call.arguments;
  const auto labels = labels_in(arguments.text("labels"));
  if (!labels) return fail(labels.error());
  return call.user_if_any().map([&](const std::optional<UserName>& user) {
    return audit::Query{.user = user,
                        .subject = arguments.text("subject"),
                        .action = arguments.text("action"),
                        .outcome = arguments.text("outcome"),
                        .text = arguments.text("q"),
                        .since = arguments.time("since"),
                        .until = arguments.time("until"),
                        .labels = *labels,
                        .intact = arguments.boolean("intact")};
  });
}

Result<json::Object> list_events(const Call& call) {
  auto query = audit_query_of(call);
  if (!query) return fail(query.error());
  const Page page(call.arguments);
  query->before = page.before();
  query->limit = page.items_to_fetch();
  const auto records = call.core.store().database().read(
      [&](store::Reader& reader) { return call.core.log().list(reader, *query); });
  // The last check mustn't go on saying that all is intact.
  if (!std::ranges::all_of(records, &audit::Record::intact) &&
      upkeep::last_verification(upkeep_services(call.core)).problem_count == 0) {
    upkeep::verify_store(upkeep_services(call.core));
  }
  return page.answer(
      "events", records, [](const audit::Record& record) { return record.entry.position; },
      [](const audit::Record& record) { return transfer::to_json(record); });
}

Result<Download> export_events(const Call& call) {
  const auto query = audit_query_of(call);
  if (!query) return fail(query.error());
  using transfer::AuditFormat;
  const auto format = call.arguments.choice<AuditFormat>("format").value_or(AuditFormat::csv);
  return transfer::export_audit(transfer_services(call.core), *query, format)
      .map([&](std::string content) {
        return Download{format == AuditFormat::csv ? kAuditCsv : kAuditLines,
                        "seamline-audit." + std::string(name_of(format)), std::move(content)};
      });
}

json::Object verification_json(const upkeep::Verification& verification, Role role) {
  const audit::Report& report = verification.report;
  json::Array problems;
  for (const std::string& problem : report.problems) problems.add(problem);
  return json::Object()
      .set("scope", role == Role::user ? "user" : "store")
      .set("intact", verification.problem_count == 0)
      .set("checked_at", verification.checked_at)
      .set("events", report.entries)
      .set("rows", report.rows)
      .set("checkpoints", report.checkpoints)
      .set("problem_count", verification.problem_count)
      .set("problems", role == Role::operator_ ? json::Array() : problems);
}

Result<json::Object> show_verification(const Call& call) {
  const access::Principal& asker = call.principal;
  return verification_json(asker.role == Role::user
                               ? upkeep::verify_chain(upkeep_services(call.core), asker.user)
                               : upkeep::last_verification(upkeep_services(call.core)),
                           asker.role);
}

Result<json::Object> verify_now(const Call& call) {
  return verification_json(upkeep::verify_store(upkeep_services(call.core)), call.principal.role);
}

std::vector<Field> audit_filters() {
  return {
      user_field(),
      {.name = "subject", .description = "The id of a memory, an approval, a conversation…"},
      {.name = "action", .description = "Such as `memory.write`, or `memory.` for all such."},
      {"outcome"},
      {.name = "q", .description = "Words that must all occur, in any case."},
      {.name = "labels",
       .description = "A JSON object of the words that you show for codes. `q` finds those too."},
      {"intact", Field::Type::boolean},
      {"since", Field::Type::time},
      {.name = "until", .type = Field::Type::time, .description = "The first moment left out."}};
}

}  // namespace

Routes audit_routes() {
  const S maybe_text = S::text().or_null();
  const S event = S::object({{"position", S::integer()},
                             {"seq", S::integer()},
                             {"changed_at", S::time()},
                             {"user", maybe_text},
                             {"action", S::text()},
                             {"subject", maybe_text},
                             {"outcome", S::text()},
                             {"changed_by", maybe_text},
                             {"reason", maybe_text},
                             {"intact", S::boolean()},
                             {"erased", S::boolean()},
                             {"details", S::map(S::any()).or_null()}})
                      .named("Event");
  const S verification = S::object({{"scope", S::choice({"user", "store"})},
                                    {"intact", S::boolean()},
                                    {"checked_at", S::time()},
                                    {"events", S::integer()},
                                    {"rows", S::integer()},
                                    {"checkpoints", S::integer()},
                                    {"problem_count", S::integer()},
                                    {"problems", S::list(S::text())}})
                             .named("Verification");
  std::vector<Field> export_query = audit_filters();
  export_query.push_back(choice_of<transfer::AuditFormat>("format"));
  return {
      {.method = "GET",
       .path = "/audit",
       .summary = "Search the audit log, newest first.",
       .roles = {Role::user, Role::admin},
       .query = Page::fields(audit_filters()),
       .answer = S::page("events", event),
       .handler = list_events},
      {.method = "GET",
       .path = "/audit/export",
       .is_heavy = true,
       .summary = "Export the audit log, oldest first, as CSV (the default) or JSON Lines.",
       .roles = {Role::user, Role::admin},
       .query = export_query,
       .media_types = {kAuditCsv, kAuditLines},
       .download = export_events},
      {.method = "GET",
       .path = "/verification",
       .is_heavy = true,
       .summary = "Check a user's own chain, or show others the last check of the whole store.",
       .roles = {Role::user, Role::operator_, Role::admin},
       .answer = verification,
       .handler = show_verification},
      {.method = "POST",
       .path = "/verification",
       .is_heavy = true,
       .summary = "Check the whole store now.",
       .roles = {Role::operator_, Role::admin},
       .answer = verification,
       .handler = verify_now},
  };
}

}  // namespace seamline::api
