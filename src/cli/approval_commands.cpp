#include <fmt/core.h>

#include "access/approval.h"
#include "cli/commands.h"
#include "cli/local_api.h"
#include "cli/output.h"

namespace seamline::cli {
namespace {

constexpr std::string_view kCollection = "approvals";

std::string source_of(json::Value finding) {
  if (!finding["turn"].has_value()) return shown(finding["origin"]);
  return fmt::format("turn {} ({})", shown(finding["turn"]), shown(finding["origin"]));
}

void print_call(const Terminal& terminal, json::Value details) {
  // Nothing is cut short here: the person approves exactly these arguments.
  print(terminal, Facts{{"Tool", shown(details["tool"])},
                        {"Arguments", shown(details["arguments"])},
                        {"Conversation", shown(details["conversation"])}});
  for (const json::Value finding : details["findings"]) {
    say(terminal, "");
    print(terminal, Facts{{"Finding", shown(finding["rule"])},
                          {"Argument", shown(finding["argument"])},
                          {"Value", shown(finding["value"])},
                          {"Comes from", source_of(finding)},
                          {"Passage", shown(finding["passage"])}});
  }
}

void print_change(const Terminal& terminal, json::Value details) {
  print(terminal, Facts{{"Memory", shown(details["memory_id"])},
                        {"Namespace", shown(details["namespace"])},
                        {"Key", shown(details["key"])},
                        {"Old value", shown(details["old_value"])},
                        {"New value", shown(details["new_value"])},
                        {"Trust", with_reason(details["trust"], details["trust_reason"])},
                        {"Session", shown(details["source_session_id"])},
                        {"Writer says", shown(details["writer_reason"])}});
}

void print_approval(const Terminal& terminal, json::Value approval) {
  const bool waits = approval["status"].text() == "pending";
  print(terminal, Facts{{"Approval", shown(approval["id"])},
                        {"User", shown(approval["user"])},
                        {"Status", with_reason(approval["status"], approval["decision_reason"])},
                        {"What", shown(approval["summary"])},
                        {"Why held", shown(approval["reason"])},
                        {"Asked by", shown(approval["asked_by"])},
                        {"Asked (UTC)", shown_time(approval["created_at"].text())},
                        {"Approver", shown(approval["approver"])},
                        {"Expires (UTC)", waits ? shown_time(approval["expires_at"].text()) : ""},
                        {"Decided by", shown(approval["decided_by"])},
                        {"Decided (UTC)", shown_time(approval["decided_at"].text())}});
  say(terminal, "");
  (approval["kind"].text() == "call" ? print_call : print_change)(terminal, approval["details"]);
  if (!waits || approval["grantable"].size() == 0) return;
  say(terminal, "");
  for (const json::Value each : approval["grantable"]) {
    say(terminal,
        fmt::format("--always would allow {} = {}", shown(each["argument"]), shown(each["value"])));
  }
}

Result<> list(const Arguments& arguments, const Terminal& terminal) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  const std::string status = arguments.has("--status") ? arguments["--status"] : "pending";
  const bool all = status == "all";
  const auto show = [&](json::Value approvals) {
    text::Table table(
        api->columns({"ID", all ? "STATUS" : "KIND", "ASKED (UTC)", "WHAT", "WHY HELD"}, "USER"));
    for (const json::Value approval : approvals) {
      table.add_row(api->columns({shown(approval["id"]), shown(approval[all ? "status" : "kind"]),
                                  shown_time(approval["created_at"].text()),
                                  brief(approval["summary"]), brief(approval["reason"])},
                                 shown(approval["user"])));
    }
    print(terminal, table);
  };
  return api->list({.collection = kCollection,
                    .query = {{"status", all ? "" : status}, {"kind", arguments["--kind"]}}},
                   "approvals", all ? "approvals" : status + " approvals", show);
}

Result<> show(const Arguments& arguments, const Terminal& terminal) {
  return call_api(arguments, terminal, {.collection = kCollection, .id = arguments["ID"]},
                  [&](json::Value approval) { print_approval(terminal, approval); });
}

void print_decision(const Terminal& terminal, json::Value approval) {
  const bool is_approved = approval["status"].text() == "approved";
  say(terminal, (is_approved ? "Approved: " : "Rejected: ") + shown(approval["summary"]));
  for (const json::Value grant : approval["grants"]) {
    say(terminal, fmt::format("{}: {} with {} = {} ({})",
                              grant["conversation_only"].is_true() ? "Allowed in this conversation"
                                                                   : "Always allowed",
                              shown(grant["tool"]), shown(grant["argument"]), shown(grant["value"]),
                              shown(grant["id"])));
  }
  if (is_approved && approval["kind"].text() == "call") {
    say(terminal, "Tell the agent to go on, or send the request again. The call passes once.");
  }
}

Result<> decide_many(const Arguments& arguments, const Terminal& terminal,
                     std::string_view decision) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  json::Array ids;
  for (const std::string& id : arguments.all("ID")) ids.add(id);
  const auto body = json::Object()
                        .set("decision", decision)
                        .set_nonempty("ids", ids)
                        .set("all", arguments.has("--all"))
                        .set_nonempty("kind", arguments["--kind"])
                        .set_nonempty("user", arguments["--user"])
                        .set_nonempty("reason", arguments["--reason"]);
  const auto answer =
      api->call({.method = "POST", .collection = "decisions", .body = body}, [&](json::Value done) {
        for (const json::Value result : done["results"]) {
          say(terminal, fmt::format("{}: {}", shown(result["id"]),
                                    shown(result["error"].has_value() ? result["error"]["message"]
                                                                      : result["status"])));
        }
        if (done["results"].size() == 0)
          note(terminal, "Nothing waits for this user. Name another with --user, or add --admin.");
      });
  if (!answer) return fail(answer.error());
  if ((*answer)["failed"].integer() == 0) return {};
  return fail(
      ErrorKind::conflict,
      fmt::format("{} of {} could not be decided; another user's need --user NAME or --admin",
                  shown((*answer)["failed"]), (*answer)["results"].size()));
}

Result<> decide(const Arguments& arguments, const Terminal& terminal, std::string_view decision) {
  if (arguments.has("ID") == arguments.has("--all"))
    return misuse("give either some IDs, or --all");
  if (arguments.has("--kind") && !arguments.has("--all")) return misuse("--kind goes with --all");
  if (arguments.all("ID").size() != 1) {
    if (arguments.has("--always") || arguments.has("--conversation"))
      return misuse("--always and --conversation take one ID at a time");
    return decide_many(arguments, terminal, decision);
  }
  json::Object body = json::Object().set_nonempty("reason", arguments["--reason"]);
  if (arguments.has("--always")) body.set("always", true);
  if (arguments.has("--conversation")) body.set("conversation", true);
  return call_api(arguments, terminal,
                  {.method = "POST",
                   .collection = kCollection,
                   .id = arguments["ID"],
                   .action = decision,
                   .body = body},
                  [&](json::Value approval) { print_decision(terminal, approval); });
}

Result<> approve(const Arguments& arguments, const Terminal& terminal) {
  return decide(arguments, terminal, "approve");
}

Result<> reject(const Arguments& arguments, const Terminal& terminal) {
  return decide(arguments, terminal, "reject");
}

Result<> take_back(const Arguments& arguments, const Terminal& terminal, std::string_view action) {
  const ApiCall call{.method = "POST",
                     .collection = kCollection,
                     .id = arguments["ID"],
                     .action = action,
                     .body = json::Object().set_nonempty("reason", arguments["--reason"])};
  return call_api(arguments, terminal, call, [&](json::Value approval) {
    say(terminal,
        (action == "reopen" ? "Waits again: " : "Withdrawn: ") + shown(approval["summary"]));
  });
}

Result<> withdraw_approval(const Arguments& arguments, const Terminal& terminal) {
  return take_back(arguments, terminal, "withdraw");
}

Result<> reopen_approval(const Arguments& arguments, const Terminal& terminal) {
  return take_back(arguments, terminal, "reopen");
}

}  // namespace

Commands approval_commands() {
  const Option id{"ID", "", "the approval's id, from the notice or `seamline approvals list`"};
  const Option reason{"--reason", "TEXT", "why, for the audit log"};
  const Option ids{.name = "ID", .help = id.help, .repeats = true, .optional = true};
  const Option all{"--all", "", "all that wait, up to 1000, in place of IDs"};
  const Option kind{.name = "--kind",
                    .value = "KIND",
                    .help = "only one kind",
                    .choices = choices_of<access::ApprovalKind>()};
  const Option always{"--always", "",
                      "also let the values for which the call was held pass from now on"};
  const Option conversation{"--conversation", "", "the same, in the call's conversation only"};
  auto statuses = choices_of<access::ApprovalStatus>();
  statuses.emplace_back("all");
  return {
      {
          .name = "approvals list",
          .summary = "List the calls and memory changes that wait",
          .options = with_list_options({{.name = "--status",
                                         .value = "STATUS",
                                         .help = "which to list (default: pending)",
                                         .choices = statuses},
                                        kind}),
          .examples = {"seamline approvals list", "seamline approvals list --admin --status all"},
          .run = list,
      },
      {
          .name = "approvals show",
          .summary = "Show what waits, why, and where its values came from",
          .options = with_api_options({id}),
          .examples = {"seamline approvals show apr_5f0c1e9a7b3d2c4e6a81"},
          .run = show,
      },
      {
          .name = "approvals approve",
          .summary = "Let a held call through once, or apply a change to a memory",
          .details = "A call that policy sends to a reviewer needs --admin.",
          .options = with_api_options({ids, always, conversation, all, kind, reason}),
          .examples = {"seamline approvals approve apr_5f0c1e9a7b3d2c4e6a81",
                       "seamline approvals approve apr_5f0c1e9a7b3d2c4e6a81 --always"},
          .run = approve,
      },
      {
          .name = "approvals reject",
          .summary = "Refuse a held call or a change to a memory",
          .details = "A call that policy sends to a reviewer needs --admin.",
          .options = with_api_options({ids, all, kind, reason}),
          .examples = {"seamline approvals reject apr_5f0c1e9a7b3d2c4e6a81 --reason \"not mine\"",
                       "seamline approvals reject --all --kind memory --user ann"},
          .run = reject,
      },
      {
          .name = "approvals withdraw",
          .summary = "Reject an approved call that hasn't run, with its grants",
          .options = with_api_options({id, reason}),
          .examples = {"seamline approvals withdraw apr_5f0c1e9a7b3d2c4e6a81"},
          .run = withdraw_approval,
      },
      {
          .name = "approvals reopen",
          .summary = "Make what was rejected wait again",
          .options = with_api_options({id, reason}),
          .examples = {"seamline approvals reopen apr_5f0c1e9a7b3d2c4e6a81"},
          .run = reopen_approval,
      },
  };
}

}  // namespace seamline::cli
