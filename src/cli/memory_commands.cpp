#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/local_api.h"
#include "cli/memory_reading_commands.h"
#include "cli/output.h"

namespace seamline::cli {
namespace {

constexpr std::string_view kMemories = "memories";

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
  if (outcome["replaced"].has_value() && !entry["key"].has_value()) {
    note(terminal, fmt::format("It replaced an earlier version: {}. If both are true, add that one "
                               "again with --keep-both.",
                               brief(outcome["replaced"]["value"])));
  }
}

// A write that the gate blocks is an answer to the API, but a failure to a script.
Result<> write_memory(LocalApi& api, const ApiCall& call, const Terminal& terminal,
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

Result<> add_memory(const Arguments& arguments, const Terminal& terminal) {
  auto body = body_with_value(arguments);
  if (!body) return fail(body.error());
  auto api = LocalApi::open(arguments, terminal, IfMissing::create);
  if (!api) return fail(api.error());
  body->set("user", api->user())
      .set_nonempty("namespace", arguments["--namespace"])
      .set_nonempty("key", arguments["--key"])
      .set_nonempty("expires_at", arguments["--expires"])
      .set("keep_both", arguments.has("--keep-both"))
      .set_nonempty("reason", arguments["--reason"]);
  return write_memory(*api, {.method = "POST", .collection = kMemories, .body = *body}, terminal,
                      "Stored");
}

Result<std::int64_t> version_in(const Arguments& arguments, std::string_view name) {
  const auto number = text::parse_integer(arguments[name]);
  if (number && *number >= 1) return *number;
  return misuse(fmt::format("{} takes a version's number, as `seamline memory show` lists", name));
}

// Completes `call` with what all changes to an entry have in common.
Result<> change_memory(const Arguments& arguments, const Terminal& terminal, ApiCall call,
                       std::string_view done) {
  call.collection = kMemories;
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
  return write_memory(*api, call, terminal, done);
}

Result<> edit_memory(const Arguments& arguments, const Terminal& terminal) {
  const auto body = body_with_value(arguments);
  if (!body) return fail(body.error());
  return change_memory(arguments, terminal, {.method = "PATCH", .body = *body}, "Changed");
}

Result<> remove_memory(const Arguments& arguments, const Terminal& terminal) {
  return change_memory(arguments, terminal, {.method = "DELETE"}, "Deleted");
}

Result<> roll_back(const Arguments& arguments, const Terminal& terminal) {
  const auto version = version_in(arguments, "VERSION");
  if (!version) return fail(version.error());
  return change_memory(
      arguments, terminal,
      {.method = "POST", .action = "rollback", .body = json::Object().set("version", *version)},
      "Rolled back");
}

Result<> confirm_memory(const Arguments& arguments, const Terminal& terminal) {
  return change_memory(arguments, terminal, {.method = "POST", .action = "confirm"}, "Confirmed");
}

Result<> restore_memory(const Arguments& arguments, const Terminal& terminal) {
  return change_memory(arguments, terminal, {.method = "POST", .action = "restore"}, "Restored");
}

Result<> merge_memory(const Arguments& arguments, const Terminal& terminal) {
  json::Array others;
  for (const std::string& id : arguments.all("--with")) others.add(id);
  return change_memory(
      arguments, terminal,
      {.method = "POST",
       .action = "merge",
       .body =
           json::Object().set("memory_ids", others).set_nonempty("value", arguments["--value"])},
      "Merged into");
}

Result<> set_memory(const Arguments& arguments, const Terminal& terminal) {
  json::Object body;
  if (arguments.has("--recall")) body.set("always_recalled", arguments["--recall"] == "always");
  if (body.set_nonempty("expires_at", arguments["--expires"]).empty()) {
    return misuse("give --recall, --expires or both");
  }
  const auto print_settings = [&](json::Value entry) {
    const std::string expiry = shown_time(entry["expires_at"].text());
    say(terminal, fmt::format("{} is recalled {}, and {}.", shown(entry["memory_id"]),
                              entry["always_recalled"].is_true() ? "always" : "when it is relevant",
                              expiry.empty() ? "never expires" : "expires at " + expiry + " UTC"));
  };
  return call_api(arguments, terminal,
                  {.method = "POST",
                   .collection = kMemories,
                   .id = arguments["ID"],
                   .action = "settings",
                   .body = body},
                  print_settings);
}

}  // namespace

Commands memory_commands() {
  const Option id{"ID", "", "the memory's id, from `seamline memory list`"};
  const Option value{"VALUE", "", "the text to remember"};
  const Option json_value{"--json-value", "", "read VALUE as JSON instead of as text"};
  const Option reason{"--reason", "TEXT", "why, for the memory's history", true};
  const Option if_version{"--if-version", "N", "fail unless the memory is still at this version"};
  const Option any_reason{"--reason", "TEXT", reason.help};
  Commands changing{
      {
          .name = "memory add",
          .summary = "Store a memory",
          .details = "Without a key, it replaces a memory that it contradicts. An immutable key "
                     "needs --admin. A value that holds a secret is blocked.",
          .options =
              with_api_options({value,
                                {"--key", "KEY", "what the value is of, such as city"},
                                {"--namespace", "NAME", "where it goes (default: user_preference)"},
                                {"--reason", "TEXT", "why; needed if it replaces a value"},
                                {"--expires", "TIME", "when it expires, such as 2030-01-31"},
                                {"--keep-both", "", "keep a memory that it contradicts"},
                                json_value}),
          .examples = {"seamline memory add \"I sleep at 11 pm\" --key bedtime",
                       "seamline memory add '[\"en\", \"zh\"]' --json-value --key languages"},
          .run = add_memory,
      },
      {
          .name = "memory edit",
          .summary = "Give a memory a new value",
          .options = with_api_options({id, value, reason, json_value, if_version}),
          .examples = {"seamline memory edit mem_5f0c1e9a7b3d2c4e6a81 Lima --reason moved"},
          .run = edit_memory,
      },
      {
          .name = "memory delete",
          .summary = "Delete a memory, keeping its versions",
          .options = with_api_options({id, reason, if_version}),
          .examples = {"seamline memory delete mem_5f0c1e9a7b3d2c4e6a81 --reason outdated"},
          .run = remove_memory,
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
          .options = with_api_options({id, any_reason, if_version}),
          .examples = {"seamline memory confirm mem_5f0c1e9a7b3d2c4e6a81 --if-version 2"},
          .run = confirm_memory,
      },
      {
          .name = "memory restore",
          .summary = "Bring back a memory that is deleted, expired or in quarantine",
          .options = with_api_options({id, any_reason, if_version}),
          .examples = {"seamline memory restore mem_5f0c1e9a7b3d2c4e6a81"},
          .run = restore_memory,
      },
      {
          .name = "memory merge",
          .summary = "Merge other memories into one",
          .details = "The others are deleted. The result has the lowest trust among them all, "
                     "until you confirm it.",
          .options = with_api_options(
              {id,
               {.name = "--with",
                .value = "ID",
                .help = "a memory to merge into it",
                .required = true,
                .repeats = true},
               {"--value", "TEXT", "the merged text (default: each value on a line)"},
               reason,
               if_version}),
          .examples = {"seamline memory merge mem_5f0c1e9a --with mem_77d0a3c1 --reason same"},
          .run = merge_memory,
      },
      {
          .name = "memory set",
          .summary = "Have a memory always recalled, or set when it expires",
          .options = with_api_options({id,
                                       {.name = "--recall",
                                        .value = "WHEN",
                                        .help = "when the model is shown it",
                                        .choices = {"always", "relevant"}},
                                       {"--expires", "TIME", "a date, a time, or never"}}),
          .examples = {"seamline memory set mem_5f0c1e9a7b3d2c4e6a81 --recall always"},
          .run = set_memory,
      },
  };
  Commands commands = memory_reading_commands();
  std::ranges::move(changing, std::back_inserter(commands));
  return commands;
}

}  // namespace seamline::cli
