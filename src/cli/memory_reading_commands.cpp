#include "cli/memory_reading_commands.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/local_api.h"
#include "cli/output.h"

namespace seamline::cli {
namespace {

void print_memories(const Terminal& terminal, const LocalApi& api, json::Value entries) {
  text::Table table(api.columns({"ID", "NAMESPACE", "KEY", "VALUE", "VERSION", "TRUST"}, "USER"));
  for (const json::Value entry : entries) {
    const bool active = entry["status"].text() == "active";
    table.add_row(api.columns(
        {shown(entry["memory_id"]), shown(entry["namespace"]), shown(entry["key"]),
         brief(entry["value"]),
         active ? shown(entry["version"]) : with_reason(entry["version"], entry["status"]),
         shown(entry["trust"])},
        shown(entry["user"])));
  }
  print(terminal, table);
}

Result<> list_memories(const Arguments& arguments, const Terminal& terminal) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  return api->list({.collection = "memories",
                    .query = {{"namespace", arguments["--namespace"]},
                              {"status", arguments["--status"]},
                              {"q", arguments["--containing"]},
                              {"trust", arguments["--trust"]},
                              {"source_session_id", arguments["--session"]},
                              {"always_recalled", arguments.has("--always") ? "true" : ""}}},
                   "memories", "memories",
                   [&](json::Value entries) { print_memories(terminal, *api, entries); });
}

std::string describe_folded(json::Value folded) {
  if (!folded.has_value()) return {};
  return fmt::format("{} older versions, from {} to {}", shown(folded["versions"]),
                     brief(folded["first_value"]), brief(folded["last_value"]));
}

void print_entry(const Terminal& terminal, json::Value entry) {
  print(terminal, Facts{{"Memory", shown(entry["memory_id"])},
                        {"User", shown(entry["user"])},
                        {"Namespace", shown(entry["namespace"])},
                        {"Key", shown(entry["key"])},
                        {"Value", shown(entry["value"])},
                        {"Status", shown(entry["status"])},
                        {"Version", shown(entry["version"])},
                        {"Origin", shown(entry["origin"])},
                        {"Trust", with_reason(entry["trust"], entry["trust_reason"])},
                        {"Session", shown(entry["source_session_id"])},
                        {"Recalled", entry["always_recalled"].is_true() ? "always" : ""},
                        {"Expires (UTC)", shown_time(entry["expires_at"].text())},
                        {"Change waiting", shown(entry["pending_approval_id"])},
                        {"Folded", describe_folded(entry["folded"])}});
  text::Table history({"VERSION", "TIME (UTC)", "CHANGE", "VALUE", "TRUST", "REASON"});
  for (const json::Value version : entry["history"]) {
    history.add_row({shown(version["version"]), shown_time(version["changed_at"].text()),
                     shown(version["changed_by"]),
                     version["status"].text() == "deleted" ? "(deleted)" : brief(version["value"]),
                     shown(version["trust"]), brief(version["reason"])});
  }
  say(terminal, "");
  print(terminal, history);
}

Result<> show_memory(const Arguments& arguments, const Terminal& terminal) {
  return call_api(arguments, terminal, {.collection = "memories", .id = arguments["ID"]},
                  [&](json::Value entry) { print_entry(terminal, entry); });
}

std::string explain_match(json::Value why) {
  std::vector<std::string> reasons;
  for (const json::Value word : why["words"]) reasons.push_back(shown(word));
  for (const json::Value topic : why["topics"]) reasons.push_back("topic " + shown(topic));
  if (why["similarity_percent"].has_value()) {
    reasons.push_back(fmt::format("meaning {}%", shown(why["similarity_percent"])));
  }
  if (why["beside"].has_value()) reasons.push_back("beside " + shown(why["beside"]));
  if (why["always_recalled"].is_true()) reasons.emplace_back("always recalled");
  return fmt::to_string(fmt::join(reasons, ", "));
}

Result<> search_memories(const Arguments& arguments, const Terminal& terminal) {
  json::Object body;
  if (arguments.has("--limit")) {
    const auto limit = text::parse_integer(arguments["--limit"]);
    if (!limit) return misuse("--limit takes a number");
    body.set("limit", *limit);
  }
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  body.set("user", api->user())
      .set("query", arguments["QUERY"])
      .set_nonempty("namespace", arguments["--namespace"]);
  const auto show = [&](json::Value answer) {
    if (answer["degraded"].has_value()) note(terminal, "Note: " + shown(answer["degraded"]));
    if (answer["memories"].size() == 0) {
      return note(terminal, fmt::format("No memory of {}'s matches.", api->user().str()));
    }
    text::Table table({"ID", "KEY", "VALUE", "TRUST", "WHY"});
    for (const json::Value hit : answer["memories"]) {
      table.add_row({shown(hit["memory_id"]), shown(hit["key"]), brief(hit["value"]),
                     shown(hit["trust"]), explain_match(hit["why"])});
    }
    print(terminal, table);
  };
  return api->call({.method = "POST", .collection = "recall", .body = body}, show)
      .map([](const json::Document&) {});
}

// These lists are always one user's, even for an admin.
Result<> list_untidy(const Arguments& arguments, const Terminal& terminal,
                     std::string_view collection, std::string_view member,
                     void (*show)(const Terminal&, const LocalApi&, json::Value)) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  const auto show_any = [&](json::Value answer) {
    if (answer[member].size() > 0) return show(terminal, *api, answer[member]);
    note(terminal, fmt::format("None for {}.", api->user().str()));
  };
  return api
      ->call({.collection = collection,
              .query = {{"user", api->user().str()}, {"limit", arguments["--limit"]}}},
             show_any)
      .map([](const json::Document&) {});
}

void print_duplicates(const Terminal& terminal, const LocalApi& /*api*/, json::Value pairs) {
  text::Table table({"ALIKE", "ID", "VALUE"});
  for (const json::Value pair : pairs) {
    std::string alike = shown(pair["similarity_percent"]) + '%';
    for (const json::Value entry : pair["memories"]) {
      table.add_row({std::exchange(alike, ""), shown(entry["memory_id"]), brief(entry["value"])});
    }
  }
  print(terminal, table);
  note(terminal, "To merge a pair: seamline memory merge ID --with ID --value TEXT --reason TEXT");
}

Result<> list_duplicates(const Arguments& arguments, const Terminal& terminal) {
  return list_untidy(arguments, terminal, "memory-duplicates", "duplicates", print_duplicates);
}

Result<> list_stale(const Arguments& arguments, const Terminal& terminal) {
  return list_untidy(arguments, terminal, "memory-stale", "memories", print_memories);
}

}  // namespace

Commands memory_reading_commands() {
  const Option limit{"--limit", "N", "show at most this many, up to 1000 (default: 100)"};
  return {
      {
          .name = "memory list",
          .summary = "List a user's memories, newest first",
          .options = with_list_options(
              {{"--namespace", "NAME", "only this namespace"},
               {"--containing", "TEXT", "only those with each of these words"},
               {"--session", "ID", "only those from this conversation"},
               {"--always", "", "only those that are always recalled"},
               {.name = "--trust",
                .value = "TRUST",
                .help = "only those with this trust",
                .choices = choices_of<memory::Trust>()},
               {.name = "--status",
                .value = "STATUS",
                .help = "which to list (default: active)",
                .choices = {"active", "deleted", "expired", "quarantined", "all"}}}),
          .examples = {"seamline memory list", "seamline memory list --user ann --json"},
          .run = list_memories,
      },
      {
          .name = "memory show",
          .summary = "Show a memory and its versions",
          .options = with_api_options({{"ID", "", "the memory's id, from `seamline memory list`"}}),
          .examples = {"seamline memory show mem_5f0c1e9a7b3d2c4e6a81"},
          .run = show_memory,
      },
      {
          .name = "memory search",
          .summary = "Show what recall finds for a query, and why",
          .options = with_api_options({{"QUERY", "", "a question, or some words"},
                                       {"--namespace", "NAME", "only this namespace"},
                                       {"--limit", "N", "show at most this many (default: 10)"}}),
          .examples = {"seamline memory search \"when do I go to bed?\""},
          .run = search_memories,
      },
      {
          .name = "memory duplicates",
          .summary = "List pairs of memories that say much the same",
          .options = with_api_options({limit}),
          .examples = {"seamline memory duplicates"},
          .run = list_duplicates,
      },
      {
          .name = "memory stale",
          .summary = "List memories that have long been neither changed nor recalled",
          .options = with_api_options({limit}),
          .examples = {"seamline memory stale"},
          .run = list_stale,
      },
  };
}

}  // namespace seamline::cli
