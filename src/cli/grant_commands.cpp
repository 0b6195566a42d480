#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/local_api.h"
#include "cli/output.h"

namespace seamline::cli {
namespace {

constexpr std::string_view kGrants = "grants";

Result<> list_grants(const Arguments& arguments, const Terminal& terminal) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  const auto show = [&](json::Value grants) {
    text::Table table(api->columns(
        {"ID", "STATUS", "GIVEN (UTC)", "TOOL", "ARGUMENT", "VALUE", "WHERE"}, "USER"));
    for (const json::Value grant : grants) {
      table.add_row(api->columns(
          {shown(grant["id"]), shown(grant["status"]), shown_time(grant["given_at"].text()),
           shown(grant["tool"]), shown(grant["argument"]), brief(grant["value"]),
           grant["conversation_only"].is_true() ? shown(grant["conversation"]) : "everywhere"},
          shown(grant["user"])));
    }
    print(terminal, table);
  };
  return api->list(
      {.collection = kGrants, .query = {{"status", arguments.has("--all") ? "" : "active"}}},
      "grants", "grants", show);
}

Result<> withdraw_grant(const Arguments& arguments, const Terminal& terminal) {
  return call_api(arguments, terminal,
                  {.method = "DELETE",
                   .collection = kGrants,
                   .id = arguments["ID"],
                   .query = {{"reason", arguments["--reason"]}}},
                  [&](json::Value grant) {
                    say(terminal, fmt::format("Withdrawn: {} with {} = {}", shown(grant["tool"]),
                                              shown(grant["argument"]), shown(grant["value"])));
                  });
}

}  // namespace

Commands grant_commands() {
  return {
      {
          .name = "grants list",
          .summary = "List the values that are always allowed",
          .details = "`seamline approvals approve --always` gives a grant.",
          .options = with_list_options({{"--all", "", "withdrawn ones too"}}),
          .examples = {"seamline grants list", "seamline grants list --admin --all"},
          .run = list_grants,
      },
      {
          .name = "grants withdraw",
          .summary = "Withdraw a grant, so that its value is judged like any other",
          .options = with_api_options({{"ID", "", "the grant's id, from `seamline grants list`"},
                                       {"--reason", "TEXT", "why, for the audit log"}}),
          .examples = {"seamline grants withdraw grt_81c2f07d5e9a34b6c1d8"},
          .run = withdraw_grant,
      },
  };
}

}  // namespace seamline::cli
