#include <fmt/format.h>

#include "audit/alerts.h"
#include "cli/commands.h"
#include "cli/local_api.h"
#include "cli/output.h"

// Alerts and the rollout figures, which cover every user unless one is named.
namespace seamline::cli {
namespace {

Arguments for_everyone(Arguments arguments) {
  if (!arguments.has("--user")) arguments.add("--admin", "");
  return arguments;
}

Result<> list_alerts(const Arguments& typed, const Terminal& terminal) {
  const Arguments arguments = for_everyone(typed);
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  const bool all = arguments.has("--all");
  const ApiCall call{.collection = "alerts",
                     .query = {{"status", all ? "" : "open"}, {"kind", arguments["--kind"]}}};
  return api->list(call, "alerts", all ? "alerts" : "open alerts", [&](json::Value alerts) {
    text::Table table(api->columns({"ID", "RAISED (UTC)", "KIND", "SUBJECT", "SUMMARY"}, "USER"));
    for (const json::Value alert : alerts) {
      const bool is_open = alert["status"].text() == "open";
      table.add_row(api->columns(
          {shown(alert["id"]), shown_time(alert["created_at"].text()), shown(alert["kind"]),
           shown(alert["subject"]), shown(alert["summary"]) + (is_open ? "" : " (acknowledged)")},
          shown(alert["user"])));
    }
    print(terminal, table);
  });
}

Result<> acknowledge(const Arguments& typed, const Terminal& terminal) {
  const ApiCall call{.method = "POST",
                     .collection = "alerts",
                     .id = typed["ID"],
                     .action = "acknowledge",
                     .body = json::Object().set_nonempty("reason", typed["--reason"])};
  return call_api(for_everyone(typed), terminal, call, [&](json::Value alert) {
    say(terminal, fmt::format("Acknowledged {}.", shown(alert["id"])));
  });
}

std::string shown_wait(json::Value wait) {
  const auto seconds = wait.integer();
  if (!seconds) return "-";
  if (*seconds < 120) return fmt::format("{}s", *seconds);
  return *seconds < 7200 ? fmt::format("{}m", *seconds / 60) : fmt::format("{}h", *seconds / 3600);
}

void show_stats(const Terminal& terminal, json::Value stats) {
  if (!stats["user_known"].is_true()) {
    return say(terminal, "Nothing is stored of that user. See `seamline users list`.");
  }
  text::Table table({"WHAT", "TRIED", "BLOCKED", "HELD", "WOULD HOLD", "APPROVED", "REJECTED",
                     "WAITING", "MEDIAN WAIT", "CORRECTED", "UNDONE"});
  const auto add = [&](std::string what, json::Value figures) {
    table.add_row({std::move(what), shown(figures["attempted"]), shown(figures["blocked"]),
                   shown(figures["held"]), shown(figures["would_hold"]), shown(figures["approved"]),
                   shown(figures["rejected"]), shown(figures["waiting"]),
                   shown_wait(figures["median_wait_seconds"]), shown(figures["corrected"]),
                   shown(figures["undone"])});
  };
  for (const std::string_view name : {"writes", "overwrites", "calls"}) {
    add(std::string(name), stats[name]);
  }
  for (const json::Value group : stats["namespaces"]) {
    const std::string name =
        group["namespace"].has_value() ? shown(group["namespace"]) : "(unknown)";
    add("writes in " + name, group["writes"]);
    add("overwrites in " + name, group["overwrites"]);
  }
  for (const json::Value rule : stats["rules"]) {
    add(fmt::format("{} rule {}", shown(rule["kind"]), shown(rule["rule"])), rule);
  }
  for (const json::Value tool : stats["tools"]) add("calls to " + brief(tool["tool"]), tool);
  say(terminal, fmt::format("Since {} UTC:", shown_time(stats["since"].text())));
  print(terminal, table);
  if (stats["level"].text() == "observe")
    say(terminal, "The gate only observes: it holds nothing, and records what it would hold.");
  if (const json::Value observed = stats["calls"]["would_hold"]; observed.integer() > 0) {
    say(terminal, fmt::format("Calls that only observe mode let through: {}.", shown(observed)));
  }
  for (const json::Value rule : stats["nearly_always_approved"]) {
    say(terminal,
        fmt::format("The {} rule {} is nearly always approved ({} of {}).", shown(rule["kind"]),
                    shown(rule["rule"]), shown(rule["approved"]), shown(rule["decided"])));
  }
  if (stats["open_alerts"].integer() > 0) {
    say(terminal,
        fmt::format("Open alerts: {}. See `seamline alerts list`.", shown(stats["open_alerts"])));
  }
}

Result<> gather_stats(const Arguments& typed, const Terminal& terminal) {
  const ApiCall call{.collection = "stats",
                     .query = {{"user", typed["--user"]}, {"days", typed["--days"]}}};
  return call_api(for_everyone(typed), terminal, call,
                  [&](json::Value answer) { show_stats(terminal, answer); });
}

std::vector<Option> with_scope(std::vector<Option> own) {
  own.insert(own.end(), {{"--user", "NAME", "only this user's (default: everyone's)"},
                         json_option(),
                         data_option(),
                         config_option()});
  return own;
}

}  // namespace

Commands watch_commands() {
  return {
      {
          .name = "alerts list",
          .summary = "List open alerts, newest first",
          .options = with_scope({{"--all", "", "with those that were acknowledged"},
                                 {.name = "--kind",
                                  .value = "KIND",
                                  .help = "only these",
                                  .choices = choices_of<audit::AlertKind>()},
                                 {"--limit", "N", "show at most this many, up to 1000"},
                                 {"--cursor", "N", "go on where an earlier page ended"}}),
          .examples = {"seamline alerts list", "seamline alerts list --user ann --all"},
          .run = list_alerts,
      },
      {
          .name = "alerts acknowledge",
          .summary = "Mark an alert as seen",
          .options = with_scope({{"ID", "", "the alert's id, from `seamline alerts list`"},
                                 {"--reason", "TEXT", "a note for the record"}}),
          .examples = {"seamline alerts acknowledge alr_5f0c1e9a7b3d2c4e6a81"},
          .run = acknowledge,
      },
      {
          .name = "stats",
          .summary = "Count what was tried, held, approved and undone",
          .details = "Writes are those that conversations proposed. A rule whose holds are nearly "
                     "always approved is named. --json has each day's figures too.",
          .options = with_scope({{"--days", "N", "how far back, up to 366 (default: 30)"}}),
          .examples = {"seamline stats", "seamline stats --days 7 --json"},
          .run = gather_stats,
      },
  };
}

}  // namespace seamline::cli
