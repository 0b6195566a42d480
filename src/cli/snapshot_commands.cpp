#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/local_api.h"
#include "cli/output.h"

namespace seamline::cli {
namespace {

Result<> list_snapshots(const Arguments& arguments, const Terminal& terminal) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  return api->list({.collection = "snapshots"}, "snapshots", "snapshots", [&](json::Value found) {
    text::Table table({"ID", "TAKEN (UTC)", "CAUSE", "MEMORIES"});
    for (const json::Value snapshot : found) {
      table.add_row({shown(snapshot["id"]), shown_time(snapshot["taken_at"].text()),
                     shown(snapshot["cause"]), shown(snapshot["memories"])});
    }
    print(terminal, table);
  });
}

Result<> take_snapshot(const Arguments& arguments, const Terminal& terminal) {
  const ApiCall call{.method = "POST",
                     .collection = "snapshots",
                     .body = json::Object().set_nonempty("user", arguments["--user"])};
  return call_api(arguments, terminal, call, [&](json::Value snapshot) {
    say(terminal, fmt::format("Took {} for {}. Memories in it: {}.", shown(snapshot["id"]),
                              shown(snapshot["user"]), shown(snapshot["memories"])));
  });
}

std::string describe_end(json::Value snapshot) {
  if (!snapshot.has_value()) return "now";
  return fmt::format("{} ({} UTC)", shown(snapshot["id"]), shown_time(snapshot["taken_at"].text()));
}

std::string describe_difference(json::Value change) {
  const json::Value before = change["old_value"];
  const json::Value after = change["new_value"];
  if (change["change"].text() == "changed") return brief(before) + " -> " + brief(after);
  std::string described = brief(after.has_value() ? after : before);
  for (const json::Value setting : change["settings"]) {
    described +=
        fmt::format(", {} {}", setting.key(), setting.has_value() ? shown(setting) : "none");
  }
  return described;
}

// Whoever isn't the user matters most, and after them the latest.
std::string describe_writer(json::Value change) {
  json::Value chosen;
  for (const json::Value step : change["steps"]) {
    if (!step["by_user"].is_true() || change["by_user"].is_true()) chosen = step;
  }
  if (!chosen["changed_by"].has_value())
    return change["change"].text() == "expired" ? "" : "unknown";
  const std::string writer = shown(chosen["changed_by"]);
  const json::Value approver = chosen["approved_by"];
  return approver.has_value() ? fmt::format("{}, approved by {}", writer, shown(approver)) : writer;
}

void show_diff(const Terminal& terminal, json::Value diff) {
  const std::string period =
      fmt::format("from {} to {}", describe_end(diff["from"]), describe_end(diff["to"]));
  if (diff["changes"].size() == 0) return say(terminal, fmt::format("No changes {}.", period));
  text::Table table({"!", "CHANGE", "ID", "KEY", "VALUE", "BY"});
  for (const json::Value change : diff["changes"]) {
    const bool is_marked = !change["by_user"].is_true();
    table.add_row({is_marked ? "!" : "", shown(change["change"]), shown(change["memory_id"]),
                   shown(change["key"]), describe_difference(change), describe_writer(change)});
  }
  print(terminal, table);
  say(terminal,
      fmt::format("{} {}. Marked !, as neither made nor approved by the user: {}.",
                  count_of(diff["changes"].size(), "change"), period, shown(diff["not_by_user"])));
}

Result<> compare_snapshots(const Arguments& arguments, const Terminal& terminal) {
  const ApiCall call{
      .collection = "memory-diff",
      .query = {
          {"user", arguments["--user"]}, {"from", arguments["FROM"]}, {"to", arguments["TO"]}}};
  return call_api(arguments, terminal, call,
                  [&](json::Value answer) { show_diff(terminal, answer); });
}

}  // namespace

Commands snapshot_commands() {
  return {
      {
          .name = "memory diff",
          .summary = "Show what changed between two snapshots, or since one",
          .details = "Changes that the user neither made nor approved are marked. A date or a time "
                     "stands for the last snapshot that was taken by then.",
          .options = with_api_options(
              {{.name = "FROM",
                .help = "a snapshot's id or date (default: the newest)",
                .optional = true},
               {.name = "TO", .help = "another (default: now)", .optional = true}}),
          .examples = {"seamline memory diff",
                       "seamline memory diff 2026-01-24 2026-01-31 --user ann"},
          .run = compare_snapshots,
      },
      {
          .name = "snapshots list",
          .summary = "List the snapshots of a user's memories",
          .details = "A running server takes one a day for each user whose memories have changed.",
          .options = with_list_options({}),
          .examples = {"seamline snapshots list --user ann"},
          .run = list_snapshots,
      },
      {
          .name = "snapshots take",
          .summary = "Take a snapshot of a user's memories now",
          .options = with_api_options({}),
          .examples = {"seamline snapshots take --user ann"},
          .run = take_snapshot,
      },
  };
}

}  // namespace seamline::cli
