#include <fmt/format.h>

#include "api/services.h"
#include "cli/commands.h"
#include "cli/local_api.h"
#include "cli/output.h"
#include "ledger/ledger.h"
#include "timeline/timeline.h"

namespace seamline::cli {
namespace {

constexpr std::size_t kPartChars = 300;
constexpr json::Limits kRowLimits{.depth = 2048};

std::string conversation_state(json::Value conversation) {
  std::vector<std::string> notes;
  for (const std::string_view flag : {"tainted", "damaged"}) {
    if (conversation[flag].is_true()) notes.emplace_back(flag);
  }
  for (const std::string_view name : {"findings", "pending", "would_hold", "revoked"}) {
    if (conversation[name].integer() > 0)
      notes.push_back(fmt::format("{}: {}", name, conversation[name].raw()));
  }
  return notes.empty() ? "clean" : fmt::to_string(fmt::join(notes, ", "));
}

Result<> list_conversations(const Arguments& arguments, const Terminal& terminal) {
  auto api = LocalApi::open(arguments, terminal);
  if (!api) return fail(api.error());
  return api->list(
      {.collection = "conversations"}, "conversations", "conversations", [&](json::Value all) {
        text::Table table(
            api->columns({"ID", "UPDATED (UTC)", "TURNS", "STATE", "BEGINS"}, "USER"));
        for (const json::Value each : all) {
          table.add_row(
              api->columns({shown(each["id"]), shown_time(each["updated_at"].text()),
                            shown(each["turns"]), conversation_state(each), shown(each["title"])},
                           shown(each["user"])));
        }
        print(terminal, table);
      });
}

// ID is ours, or else the client's name for one of the user's conversations.
template <typename Show>
Result<> with_timeline(const Arguments& arguments, const Terminal& terminal, const Show& show) {
  const auto opened = open_core(arguments, terminal);
  if (!opened) return fail(opened.error());
  guard::Core& core = **opened;
  const access::Principal admin{access::Role::admin, UserName(arguments["--user"])};
  return core.store().database().read([&](store::Reader& reader) -> Result<> {
    const auto recorded = ledger::copy_for(
        core.ledger(), reader, admin,
        ledger::conversation_named(core.ledger(), reader, admin.user, arguments["ID"]));
    if (!recorded) return fail(recorded.error());
    show(timeline::summary_of(api::timeline_services(core), reader, *recorded),
         timeline::Timeline(api::timeline_services(core), reader, *recorded));
    return {};
  });
}

void print_turn_text(const Terminal& terminal, std::string_view text, bool is_whole) {
  if (!is_whole)
    return say(terminal, "    " + text::shorten(text::collapse_spaces(text), kPartChars));
  for (const std::string_view line : text::split(text, '\n'))
    say(terminal, fmt::format("    {}", line));
}

// Only our own lines begin within the first four columns, so that no text can pose as one.
void print_turn(const Terminal& terminal, json::Value turn, const Arguments& arguments) {
  std::string heading = fmt::format("turn {}  {}  {}  {}", turn["turn"].raw(), turn["role"].text(),
                                    turn["id"].text(), turn["anchor"].text());
  if (turn["tainted"].is_true()) heading += ", tainted";
  if (turn["revoked"].is_true()) heading += ", revoked";
  if (!turn["current"].is_true()) heading += ", on an earlier branch";
  say(terminal, heading);
  if (turn["finding"].has_value()) say(terminal, "  finding: " + shown(turn["finding"]));
  if (arguments.has("--sent")) {
    if (!turn["sent"].text().empty()) print_turn_text(terminal, turn["sent"].text(), true);
  } else {
    for (const json::Value part : turn["parts"]) {
      say(terminal, fmt::format("  {} from {} ({})", part["kind"].text(), part["origin"].text(),
                                part["trust"].text()));
      if (!part["text"].text().empty())
        print_turn_text(terminal, part["text"].text(), arguments.has("--full"));
    }
  }
  for (const json::Value call : turn["calls"]) {
    const std::string approval =
        call["approval_id"].has_value()
            ? fmt::format(" ({}, {})", call["approval_id"].text(), call["approval_status"].text())
            : "";
    say(terminal,
        fmt::format("  call to {}: {}{}", call["tool"].text(), call["outcome"].text(), approval));
    print_turn_text(terminal, call["arguments"].raw(), arguments.has("--full"));
    for (const json::Value finding : call["findings"]) {
      const std::string source =
          finding["turn"].has_value()
              ? fmt::format(" in turn {} ({})", finding["turn"].raw(), finding["origin"].text())
              : "";
      say(terminal, fmt::format("  why: {}{}", finding["rule"].text(), source));
      if (finding["passage"].has_value())
        print_turn_text(terminal, finding["passage"].text(), false);
    }
  }
}

Result<> show_conversation(const Arguments& arguments, const Terminal& terminal) {
  return with_timeline(
      arguments, terminal, [&](const json::Object& summary, const timeline::Timeline& timeline) {
        if (arguments.has("--json")) {
          json::Array turns;
          for (std::size_t index = 0; index < timeline.size(); ++index)
            turns.add(timeline.row(index));
          return print_json(terminal,
                            json::Object().set("conversation", summary).set("turns", turns).str());
        }
        const json::Document facts = json::Document::parse(summary.str()).value();
        print(terminal, Facts{{"Conversation", shown(facts["id"])},
                              {"Client's id", shown(facts["name"])},
                              {"User", shown(facts["user"])},
                              {"Began (UTC)", shown_time(facts["created_at"].text())},
                              {"State", conversation_state(facts.root())}});
        for (std::size_t index = 0; index < timeline.size(); ++index) {
          say(terminal, "");
          const json::Document turn =
              json::Document::parse(timeline.row(index).str(), kRowLimits).value();
          print_turn(terminal, turn.root(), arguments);
        }
      });
}

Result<> export_conversation(const Arguments& arguments, const Terminal& terminal) {
  return with_timeline(arguments, terminal,
                       [&](const json::Object&, const timeline::Timeline& timeline) {
                         const std::string lines = timeline.json_lines();
                         for (const std::string_view line : text::split(lines, '\n')) {
                           if (!line.empty()) print_json(terminal, line);
                         }
                       });
}

}  // namespace

Commands conversation_commands() {
  const Option id{"ID", "", "the conversation's id, or the one that the client gave it"};
  const Option user{"--user", "NAME", "whose it is, for the client's id (default: local)"};
  return {
      {
          .name = "conversation list",
          .summary = "List conversations, newest first",
          .options = with_list_options({}),
          .examples = {"seamline conversation list", "seamline conversation list --admin"},
          .run = list_conversations,
      },
      {
          .name = "conversation show",
          .summary = "Show a conversation's turns, with their origins, findings and held calls",
          .options = {id,
                      {"--full", "", "don't cut long texts short"},
                      {"--sent", "", "show each turn as it goes to the model"},
                      user,
                      json_option(),
                      data_option(),
                      config_option()},
          .examples = {"seamline conversation show cnv_7be04d1a95c3f2e86b10",
                       "seamline conversation show ticket-4711 --user ann --sent"},
          .run = show_conversation,
      },
      {
          .name = "conversation export",
          .summary = "Print a conversation as JSON Lines, with origins and taint",
          .options = {id, user, data_option(), config_option()},
          .examples = {"seamline conversation export cnv_7be04d1a95c3f2e86b10 > run.jsonl"},
          .run = export_conversation,
      },
  };
}

}  // namespace seamline::cli
