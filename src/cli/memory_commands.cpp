#include <fmt/core.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/local_api.h"
#include "cli/output.h"

namespace seamline::cli {
namespace {

constexpr std::string_view kCollection = "memories";

Result<> list(const Arguments& arguments, const Terminal& terminal) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  const auto show = [&](json::Value entries) {
    text::Table table(
        api->columns({"ID", "NAMESPACE", "KEY", "VALUE", "VERSION", "TRUST"}, "USER"));
    for (const json::Value entry : entries) {
      const bool active = entry["status"].text() == "active";
      table.add_row(api->columns(
          {shown(entry["memory_id"]), shown(entry["namespace"]), shown(entry["key"]),
           brief(entry["value"]),
           active ? shown(entry["version"]) : with_reason(entry["version"], entry["status"]),
           shown(entry["trust"])},
          shown(entry["user"])));
    }
    print(terminal, table);
  };
  return api->list(
      {.collection = kCollection,
       .query = {{"namespace", arguments["--namespace"]}, {"status", arguments["--status"]}}},
      "memories", "memories", show);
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
                        {"Expires (UTC)", shown_time(entry["expires_at"].text())}});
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

Result<> show(const Arguments& arguments, const Terminal& terminal) {
  return call_api(arguments, terminal, {.collection = kCollection, .id = arguments["ID"]},
                  [&](json::Value entry) { print_entry(terminal, entry); });
}

void print_outcome(const Terminal& terminal, json::Value outcome, std::string_view done) {
  const std::string_view status = outcome["status"].text();
  const json::Value entry = outcome["memory"];
  if (status == "pending") {
    say(terminal,
        fmt::format("Waits as {}: {}", shown(outcome["approval_id"]), shown(outcome["reason"])));
  } else if (status != "blocked") {
    say(terminal, fmt::format("{} {} (version {}).", status == "applied" ? done : "No change to",
                              shown(entry["memory_id"]), shown(entry["version"])));
  }
}

// A write that the gate blocks is an answer to the API, but a failure to a script.
Result<> write(LocalApi& api, const ApiCall& call, const Terminal& terminal,
               std::string_view done) {
  const auto outcome =
      api.call(call, [&](json::Value answer) { print_outcome(terminal, answer, done); });
  if (!outcome) return fail(outcome.error());
  if ((*outcome)["status"].text() != "blocked") return {};
  const bool immutable = (*outcome)["rule"].text().starts_with("immutable");
  return fail(ErrorKind::forbidden,
              fmt::format("blocked: {}{}", text::printable((*outcome)["reason"].text()),
                          immutable ? "; to act as an admin, add --admin" : ""));
}

Result<json::Object> body_with_value(const Arguments& arguments) {
  const std::string& value = arguments["VALUE"];
  if (!arguments.has("--json-value")) return json::Object().set("value", value);
  const auto parsed = json::Document::parse(value);
  if (!parsed) return misuse("VALUE: " + parsed.error().message);
  return json::Object().set("value", json::Raw{parsed->root().raw()});
}

Result<> add(const Arguments& arguments, const Terminal& terminal) {
  auto body = body_with_value(arguments);
  if (!body) return fail(body.error());
  auto api = LocalApi::open(arguments, terminal, IfMissing::create);
  if (!api) return fail(api.error());
  body->set("user", api->user())
      .set_nonempty("namespace", arguments["--namespace"])
      .set_nonempty("key", arguments["--key"])
      .set_nonempty("reason", arguments["--reason"]);
  return write(*api, {.method = "POST", .collection = kCollection, .body = *body}, terminal,
               "Stored");
}

Result<std::int64_t> version_in(const Arguments& arguments, std::string_view name) {
  const auto number = text::parse_integer(arguments[name]);
  if (number && *number >= 1) return *number;
  return misuse(fmt::format("{} takes a version's number, as `seamline memory show` lists", name));
}

// Completes `call` with what all changes to an entry have in common.
Result<> change(const Arguments& arguments, const Terminal& terminal, ApiCall call,
                std::string_view done) {
  call.collection = kCollection;
  call.id = arguments["ID"];
  if (arguments.has("--if-version")) {
    const auto expected = version_in(arguments, "--if-version");
    if (!expected) return fail(expected.error());
    call.body.set("expected_version", *expected);
  }
  call.body.set_nonempty("reason", arguments["--reason"]);
  if (call.method == "DELETE") {
    call.query = {{"reason", arguments["--reason"]},
                  {"expected_version", arguments["--if-version"]}};
    call.body = {};
  }
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  return write(*api, call, terminal, done);
}

Result<> edit(const Arguments& arguments, const Terminal& terminal) {
  const auto body = body_with_value(arguments);
  if (!body) return fail(body.error());
  return change(arguments, terminal, {.method = "PATCH", .body = *body}, "Changed");
}

Result<> remove(const Arguments& arguments, const Terminal& terminal) {
  return change(arguments, terminal, {.method = "DELETE"}, "Deleted");
}

Result<> roll_back(const Arguments& arguments, const Terminal& terminal) {
  const auto version = version_in(arguments, "VERSION");
  if (!version) return fail(version.error());
  return change(
      arguments, terminal,
      {.method = "POST", .action = "rollback", .body = json::Object().set("version", *version)},
      "Rolled back");
}

Result<> confirm(const Arguments& arguments, const Terminal& terminal) {
  return change(arguments, terminal, {.method = "POST", .action = "confirm"}, "Confirmed");
}

}  // namespace

Commands memory_commands() {
  const Option id{"ID", "", "the memory's id, from `seamline memory list`"};
  const Option value{"VALUE", "", "the text to remember"};
  const Option json_value{"--json-value", "", "read VALUE as JSON instead of as text"};
  const Option reason{"--reason", "TEXT", "why, for the memory's history", true};
  const Option if_version{"--if-version", "N", "fail unless the memory is still at this version"};
  return {
      {
          .name = "memory list",
          .summary = "List a user's memories, newest first",
          .options = with_list_options({{"--namespace", "NAME", "only this namespace"},
                                        {.name = "--status",
                                         .value = "STATUS",
                                         .help = "which to list (default: active)",
                                         .choices = {"active", "deleted", "expired", "all"}}}),
          .examples = {"seamline memory list", "seamline memory list --user ann --json"},
          .run = list,
      },
      {
          .name = "memory show",
          .summary = "Show a memory and its versions",
          .options = with_api_options({id}),
          .examples = {"seamline memory show mem_5f0c1e9a7b3d2c4e6a81"},
          .run = show,
      },
      {
          .name = "memory add",
          .summary = "Store a memory",
          .details = "An immutable key needs --admin. A value that holds a secret is blocked.",
          .options =
              with_api_options({value,
                                {"--key", "KEY", "what the value is of, such as city"},
                                {"--namespace", "NAME", "where it goes (default: user_preference)"},
                                {"--reason", "TEXT", "why; needed if it replaces a value"},
                                json_value}),
          .examples = {"seamline memory add \"I sleep at 11 pm\" --key bedtime",
                       "seamline memory add '[\"en\", \"zh\"]' --json-value --key languages"},
          .run = add,
      },
      {
          .name = "memory edit",
          .summary = "Give a memory a new value",
          .options = with_api_options({id, value, reason, json_value, if_version}),
          .examples = {"seamline memory edit mem_5f0c1e9a7b3d2c4e6a81 Lima --reason moved"},
          .run = edit,
      },
      {
          .name = "memory delete",
          .summary = "Delete a memory, keeping its versions",
          .options = with_api_options({id, reason, if_version}),
          .examples = {"seamline memory delete mem_5f0c1e9a7b3d2c4e6a81 --reason outdated"},
          .run = remove,
      },
      {
          .name = "memory rollback",
          .summary = "Bring back an earlier value, as a new version",
          .options = with_api_options(
              {id,
               {"VERSION", "", "the version to go back to, from `seamline memory show`"},
               reason,
               if_version}),
          .examples = {"seamline memory rollback mem_5f0c1e9a7b3d2c4e6a81 1 --reason \"not me\""},
          .run = roll_back,
      },
      {
          .name = "memory confirm",
          .summary = "Vouch for a memory that a conversation wrote",
          .options = with_api_options({id, {"--reason", "TEXT", reason.help}, if_version}),
          .examples = {"seamline memory confirm mem_5f0c1e9a7b3d2c4e6a81 --if-version 2"},
          .run = confirm,
      },
  };
}

}  // namespace seamline::cli
