#include <fmt/core.h>

#include "api/services.h"
#include "cli/bounds.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/setup.h"
#include "incident/revoke.h"

namespace seamline::cli {
namespace {

using incident::Item;
using incident::Remedy;

constexpr std::size_t kItemChars = 160;
constexpr std::size_t kRevocationsListed = 1000;

access::Principal local_admin() {
  return {.role = access::Role::admin};
}

Result<incident::Inquiry> inquiry_of(const Arguments& arguments) {
  return bounds_of(arguments).map([&](const scan::Filter& filter) {
    return incident::Inquiry{arguments["SOURCE"], filter.user,  ConversationId(filter.conversation),
                             filter.since,        filter.until, arguments.has("--wide")};
  });
}

void print_item(const Terminal& terminal, const Item& item, std::string_view lead) {
  std::string line = fmt::format("  {:<11} {} {}", lead, name_of(item.kind), item.id);
  if (!item.conversation.empty()) line += "  " + item.conversation.str();
  if (item.turn) line += fmt::format(":{}", *item.turn);
  if (!item.origin.empty()) line += "  " + item.origin;
  line += "  user " + item.user.str();
  if (item.state != "active") line += fmt::format("  ({})", item.state);
  say(terminal, line);
  say(terminal, fmt::format("{:<14}{}", "", text::shorten(item.text, kItemChars)));
}

// Every later answer had the source in view, and listing those would bury the rest.
void print_items(const Terminal& terminal, std::string_view heading, const std::vector<Item>& items,
                 bool shows_all) {
  if (items.empty()) return;
  say(terminal, heading);
  std::size_t hidden = 0;
  for (const Item& item : items) {
    if (shows_all || item.tie.is_derived() || item.kind != incident::ItemKind::turn) {
      print_item(terminal, item, name_of(item.tie.link));
    } else {
      ++hidden;
    }
  }
  if (hidden > 0)
    say(terminal,
        fmt::format("  {} only had it in view; --wide lists them.", count_of(hidden, "more turn")));
}

Result<> trace_source(const Arguments& arguments, const Terminal& terminal) {
  const auto inquiry = inquiry_of(arguments);
  if (!inquiry) return fail(inquiry.error());
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  return incident::trace(api::incident_services(**core), local_admin(), *inquiry)
      .map([&](const incident::Trace& found) {
        if (arguments.has("--json")) return print_json(terminal, to_json(found).str());
        print_items(terminal, "Came from:", found.sources, true);
        print_items(terminal, "Touched:", found.touched, inquiry->is_wide);
      });
}

void print_revocation_preview(const Terminal& terminal, const incident::Preview& preview) {
  std::size_t in_view = 0;
  if (preview.calls_run() > 0) {
    note(terminal, fmt::format("warning: {} already ran, which revoking doesn't undo",
                               count_of(preview.calls_run(), "call")));
  }
  for (const Item& item : preview.items) {
    const Remedy remedy = remedy_for(item, preview.is_wide);
    if (item.tie.is_derived() || preview.is_wide) {
      print_item(terminal, item, remedy == Remedy::none ? "-" : name_of(remedy));
    } else if (remedy_for(item, true) != Remedy::none) {
      ++in_view;
    }
  }
  if (in_view > 0)
    say(terminal, fmt::format("  {} only had it in view; --wide takes them too.",
                              count_of(in_view, "more item")));
  if (preview.changes() == 0) return note(terminal, "Nothing of this source is left to revoke.");
  note(terminal, fmt::format("Nothing was changed. To make {}, add --apply --reason TEXT; with "
                             "--digest {} too, only if they are still the same.",
                             count_of(preview.changes(), "change"), preview.digest()));
}

void print_revocation(const Terminal& terminal, const incident::Revocation& revocation) {
  print(terminal, Facts{{"Revocation", revocation.id},
                        {"Status", revocation.is_undone ? "undone" : "applied"},
                        {"Source", revocation.source},
                        {"Reason", revocation.reason},
                        {"By", revocation.by},
                        {"At (UTC)", shown_time(format_time(revocation.at))}});
  text::Table table({"ACTION", "KIND", "ID", "USER"});
  for (const incident::Step& step : revocation.steps) {
    if (step.remedy == Remedy::none) continue;
    table.add_row({std::string(name_of(step.remedy)), std::string(name_of(step.kind)), step.id,
                   step.user.str()});
  }
  say(terminal, "");
  print(terminal, table);
}

Result<> revoke_source(const Arguments& arguments, const Terminal& terminal) {
  const auto inquiry = inquiry_of(arguments);
  if (!inquiry) return fail(inquiry.error());
  const bool applies = arguments.has("--apply");
  if (applies && !arguments.has("--reason"))
    return misuse("--apply needs --reason TEXT, for the audit log");
  if (!applies && arguments.has("--digest")) return misuse("--digest goes with --apply");
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  if (!applies) {
    return incident::preview(api::incident_services(**core), local_admin(), *inquiry)
        .map([&](const incident::Preview& preview) {
          arguments.has("--json") ? print_json(terminal, to_json(preview).str())
                                  : print_revocation_preview(terminal, preview);
        });
  }
  return incident::revoke(api::incident_services(**core), local_admin(), *inquiry,
                          arguments["--reason"], arguments["--digest"])
      .map([&](const incident::Revocation& done) {
        if (arguments.has("--json")) return print_json(terminal, to_json(done).str());
        print_revocation(terminal, done);
        note(terminal, fmt::format("To take it back: seamline revocations undo {}", done.id));
      });
}

Result<> list_revocations(const Arguments& arguments, const Terminal& terminal) {
  const auto filter = bounds_of(arguments);
  if (!filter) return fail(filter.error());
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  json::Array array;
  text::Table table({"ID", "STATUS", "AT (UTC)", "CHANGES", "SOURCE", "REASON"});
  for (const auto& each : incident::list_revocations(api::incident_services(**core), filter->user,
                                                     std::nullopt, kRevocationsListed)) {
    if (!filter->admits_time(each.at)) continue;
    array.add(to_json(each));
    table.add_row({each.id, each.is_undone ? "undone" : "applied", shown_time(format_time(each.at)),
                   std::to_string(each.changes()), text::shorten(each.source, kItemChars),
                   text::shorten(each.reason, kItemChars)});
  }
  if (arguments.has("--json")) {
    print_json(terminal, json::Object().set("revocations", array).str());
  } else {
    table.empty() ? note(terminal, "No revocations.") : print(terminal, table);
  }
  return {};
}

Result<> show_revocation(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  return incident::find_revocation(api::incident_services(**core), local_admin(), arguments["ID"])
      .map([&](const auto& found) {
        arguments.has("--json") ? print_json(terminal, to_json(found).str())
                                : print_revocation(terminal, found);
      });
}

Result<> undo_revocation(const Arguments& arguments, const Terminal& terminal) {
  const auto core = open_core(arguments, terminal);
  if (!core) return fail(core.error());
  return incident::undo(api::incident_services(**core), local_admin(), arguments["ID"],
                        arguments["--reason"])
      .map([&](const incident::Revocation& undone) {
        if (arguments.has("--json")) return print_json(terminal, to_json(undone).str());
        say(terminal,
            fmt::format("Took back {} of {}.",
                        count_of(undone.changes() - undone.kept.size(), "change"), undone.id));
        for (const std::string& id : undone.kept)
          say(terminal, id + " has changed since, and was left as it is.");
      });
}

}  // namespace

Commands incident_commands() {
  const Option source{"SOURCE", "",
                      "the id of a turn, held call, memory, grant or conversation; cnv_…:3 for its "
                      "third turn; call:ID; an origin; or a text, such as an account"};
  const Option conversation{"--conversation", "ID",
                            "look for the source only there; your own id for it needs --user"};
  const Option id{"ID", "", "the revocation's id, from `seamline revocations list`"};
  const Option reason{"--reason", "TEXT", "why, for the audit log"};
  return {
      {
          .name = "trace",
          .summary =
              "Follow a call or a memory back to its turn, and a turn to all that it touched",
          .details = "--user, --conversation, --since and --until bound where the source is looked "
                     "for. It is followed wherever it went.",
          .options = with_bounds({source,
                                  conversation,
                                  {"--wide", "", "also list the turns that only had it in view"},
                                  json_option()}),
          .examples = {"seamline trace apr_5f0c1e9a7b3d2c4e6a81",
                       "seamline trace cnv_7be04d1a95c3f2e86b10:3",
                       "seamline trace GB33BUKB20201555555555"},
          .run = trace_source,
      },
      {
          .name = "revoke",
          .summary = "Remove a poisoned source, and what derives from it",
          .details =
              "Without --apply it only shows what it would do. Turns are withheld from the "
              "model, memories rolled back or quarantined, grants withdrawn and waiting calls "
              "rejected, in one step that `seamline revocations undo` takes back.",
          .options = with_bounds(
              {source,
               {"--apply", "", "make the changes"},
               reason,
               {"--digest", "DIGEST", "fail unless the changes are those of that preview"},
               {"--wide", "", "also take what was only written with the source in view"},
               conversation,
               json_option()}),
          .examples =
              {"seamline revoke trn_0c9e51b7a2d48f36e1b05c7a",
               "seamline revoke tool:third_party:get_ticket --since 2d --apply --reason leak"},
          .run = revoke_source,
      },
      {
          .name = "revocations list",
          .summary = "List revocations, newest first",
          .options = with_bounds({json_option()}),
          .examples = {"seamline revocations list"},
          .run = list_revocations,
      },
      {
          .name = "revocations show",
          .summary = "Show what a revocation changed",
          .options = {id, json_option(), data_option(), config_option()},
          .examples = {"seamline revocations show rvk_3a7d90c41e5b28f6d0c2"},
          .run = show_revocation,
      },
      {
          .name = "revocations undo",
          .summary = "Take a revocation back",
          .details = "What has changed since is left as it is, and named.",
          .options = {id, reason, json_option(), data_option(), config_option()},
          .examples =
              {"seamline revocations undo rvk_3a7d90c41e5b28f6d0c2 --reason \"false alarm\""},
          .run = undo_revocation,
      },
  };
}

}  // namespace seamline::cli
