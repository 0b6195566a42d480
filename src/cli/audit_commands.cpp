#include <fmt/format.h>

#include <algorithm>

#include "api/services.h"
#include "cli/bounds.h"
#include "cli/commands.h"
#include "cli/exporting.h"
#include "cli/local_api.h"
#include "cli/output.h"
#include "transfer/exports.h"
#include "upkeep/verification.h"

namespace seamline::cli {
namespace {

std::string what_happened(json::Value event) {
  if (!event["intact"].is_true()) return "EDITED IN THE DATABASE; run `seamline verify`";
  if (event["erased"].is_true()) return "(erased)";
  const json::Value details = event["details"];
  std::vector<std::string> parts;
  if (details["old_value"].has_value()) {
    parts.push_back(
        fmt::format("{} -> {}", brief(details["old_value"]),
                    details["new_value"].has_value() ? brief(details["new_value"]) : "(none)"));
  } else {
    for (const std::string_view key : {"new_value", "summary", "tool", "role"}) {
      if (parts.empty() && details[key].has_value()) parts.push_back(brief(details[key]));
    }
  }
  if (!event["reason"].text().empty()) parts.push_back(brief(event["reason"]));
  return fmt::format("{}", fmt::join(parts, "; "));
}

Result<> export_log(const Arguments& arguments, const Terminal& terminal,
                    const scan::Filter& bounds) {
  audit::Query query{.subject = arguments["--subject"],
                     .action = arguments["--action"],
                     .outcome = arguments["--outcome"],
                     .text = arguments["--search"],
                     .since = bounds.since,
                     .until = bounds.until};
  const auto user = user_named(arguments);
  if (!user) return fail(user.error());
  if (arguments.has("--user") || !arguments.has("--admin")) query.user = *user;
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  const auto format = parse_enum<transfer::AuditFormat>(arguments["--export"]).value();
  const auto content = transfer::export_audit(api::transfer_services(**core), query, format);
  if (!content) return fail(content.error());
  if (query.user &&
      std::ranges::count(*content, '\n') <= (format == transfer::AuditFormat::csv ? 1 : 0)) {
    note_other_users(terminal, "events", *user);
  }
  return write_export(arguments, terminal, *content);
}

Result<> read_log(const Arguments& arguments, const Terminal& terminal) {
  const auto bounds = bounds_of(arguments);
  if (!bounds) return fail(bounds.error());
  if (arguments.has("--export")) {
    if (arguments.has("--limit") || arguments.has("--cursor") || arguments.has("--json")) {
      return misuse("--export writes every event that fits; drop --limit, --cursor and --json");
    }
    return export_log(arguments, terminal, *bounds);
  }
  if (arguments.has("--output")) return misuse("--output needs --export csv or --export jsonl");
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  const auto show = [&](json::Value events) {
    text::Table table(
        api->columns({"TIME (UTC)", "ACTION", "OUTCOME", "SUBJECT", "BY", "DETAILS"}, "USER"));
    for (const json::Value event : events) {
      table.add_row(api->columns(
          {shown_time(event["changed_at"].text()), shown(event["action"]), shown(event["outcome"]),
           shown(event["subject"]), shown(event["changed_by"]), what_happened(event)},
          shown(event["user"])));
    }
    print(terminal, table);
  };
  return api->list({.collection = "audit",
                    .query = {{"subject", arguments["--subject"]},
                              {"action", arguments["--action"]},
                              {"outcome", arguments["--outcome"]},
                              {"q", arguments["--search"]},
                              {"since", bounds->since ? format_time(*bounds->since) : ""},
                              {"until", bounds->until ? format_time(*bounds->until) : ""}}},
                   "events", "events", show);
}

Result<> verify(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  const audit::Report report = upkeep::check_store(api::upkeep_services(**core));
  const bool intact = report.problems.empty();
  if (arguments.has("--json")) {
    json::Array problems;
    for (const std::string& problem : report.problems) problems.add(problem);
    print_json(terminal, json::Object()
                             .set("intact", intact)
                             .set("events", report.entries)
                             .set("rows", report.rows)
                             .set("checkpoints", report.checkpoints)
                             .set("problems", problems)
                             .str());
  } else if (intact) {
    say(terminal, fmt::format("Intact: {}, {} and {}.", count_of(report.entries, "audit event"),
                              count_of(report.rows, "anchored row"),
                              count_of(report.checkpoints, "checkpoint")));
  } else {
    for (const std::string& problem : report.problems) say(terminal, problem);
  }
  if (intact) return {};
  return fail(ErrorKind::conflict,
              fmt::format("{} is not intact", (*core)->store().folder().string()));
}

}  // namespace

Commands audit_commands() {
  return {
      {
          .name = "audit",
          .summary = "Read, search or export the audit log",
          .details = "With --admin and no --user, it shows every user's events and the system's. "
                     "--json gives each event's details in full.",
          .options = with_list_options(
              {{"--subject", "ID", "only events about this memory, approval or conversation"},
               {"--search", "WORDS", "only events that hold all of these words"},
               {"--action", "NAME", "such as memory.write, or memory. for all that start so"},
               {"--outcome", "NAME", "such as applied, blocked or held"},
               {"--since", "TIME", "from then on: a date, a time, 90m, 36h or 7d"},
               {"--until", "TIME", "only before then"},
               {.name = "--export",
                .value = "FORMAT",
                .help = "write every event that fits, oldest first",
                .choices = choices_of<transfer::AuditFormat>()},
               output_option()}),
          .examples = {"seamline audit", "seamline audit --user ann --search Oslo",
                       "seamline audit --admin --export csv --output audit.csv"},
          .run = read_log,
      },
      {
          .name = "verify",
          .summary = "Check that nothing stored was edited, removed or rolled back",
          .details = "It checks the audit chains, their checkpoints and every anchored row. The "
                     "exit status is 0 only if all is intact.",
          .options = {json_option(), data_option(), config_option()},
          .examples = {"seamline verify", "seamline verify --data /var/lib/seamline --json"},
          .run = verify,
      },
  };
}

}  // namespace seamline::cli
