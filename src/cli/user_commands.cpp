#include <fmt/core.h>

#include "api/services.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/setup.h"
#include "upkeep/erasure.h"
#include "upkeep/users.h"

namespace seamline::cli {
namespace {

Result<> list_users(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core_without_policy(arguments);
  if (!core) return fail(core.error());
  const std::vector<UserName> users = upkeep::list_users(api::upkeep_services(**core));
  if (arguments.has("--json")) {
    json::Array array;
    for (const UserName& user : users) array.add(json::Object().set("user", user));
    print_json(terminal, json::Object().set("users", array).set("total", users.size()).str());
    return {};
  }
  if (users.empty()) note(terminal, "No users.");
  for (const UserName& user : users) say(terminal, user.str());
  return {};
}

Result<> erase_user(const Arguments& arguments, const Terminal& terminal) {
  if (!arguments.has("--yes")) {
    return misuse(
        "erasing cannot be undone, so it needs --yes; `seamline memory export` keeps a copy");
  }
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  const auto erasure = upkeep::erase_user(api::upkeep_services(**core), {access::Role::admin},
                                          UserName(arguments["NAME"]), arguments["--reason"]);
  if (!erasure) return fail(erasure.error());
  const auto answer = json::Document::parse(to_json(*erasure).str()).value();
  if (arguments.has("--json")) {
    print_json(terminal, answer.source());
  } else {
    std::size_t rows = 0;
    for (const auto& [table, count] : erasure->rows) rows += count;
    say(terminal, fmt::format("Erased {}: {}, and the text of {}. Out of reach:", arguments["NAME"],
                              count_of(rows, "row"), count_of(erasure->events, "audit event")));
    Facts copies;
    for (const json::Value copy : answer["not_reached"]) {
      copies.emplace_back(shown(copy["place"]), shown(copy["note"]));
    }
    print(terminal, copies);
  }
  if (erasure->purge_failure.empty()) return {};
  return fail(ErrorKind::conflict, "the database's files may still hold the text; run this again");
}

}  // namespace

Commands user_commands() {
  return {
      {
          .name = "users list",
          .summary = "List the users of whom something is stored",
          .options = {json_option(), data_option(), config_option()},
          .examples = {"seamline users list"},
          .run = list_users,
      },
      {
          .name = "users erase",
          .summary = "Erase all of a user's text and tokens, for good",
          .details = "The audit log still verifies afterwards. It lists the copies that it cannot "
                     "reach, such as backups.",
          .options = {{"NAME", "", "the user's exact name"},
                      {"--yes", "", "go ahead"},
                      {"--reason", "TEXT", "kept in the log, so leave personal details out"},
                      json_option(),
                      data_option(),
                      config_option()},
          .examples = {"seamline users erase ann --yes --reason \"ticket 4711\""},
          .run = erase_user,
      },
  };
}

}  // namespace seamline::cli
