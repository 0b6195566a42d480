#include "cli/memory_search_commands.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/output.h"

namespace seamline::cli {
namespace {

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

Result<> list_duplicates(const Arguments& arguments, const Terminal& terminal) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  return api->list(
      {.collection = "memory-duplicates"}, "duplicates", "duplicates", [&](json::Value pairs) {
        text::Table table({"ALIKE", "ID", "VALUE"});
        for (const json::Value pair : pairs) {
          std::string alike = shown(pair["similarity_percent"]) + '%';
          for (const json::Value entry : pair["memories"]) {
            table.add_row(
                {std::exchange(alike, ""), shown(entry["memory_id"]), brief(entry["value"])});
          }
        }
        print(terminal, table);
        note(terminal,
             "To merge a pair: seamline memory merge ID --with ID --value TEXT --reason TEXT");
      });
}

Result<> list_stale(const Arguments& arguments, const Terminal& terminal) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  return api->list({.collection = "memory-stale"}, "memories", "stale memories",
                   [&](json::Value entries) { print_memories(terminal, *api, entries); });
}

}  // namespace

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

Commands memory_search_commands() {
  const Option limit{"--limit", "N", "show at most this many, up to 1000 (default: 100)"};
  return {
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
