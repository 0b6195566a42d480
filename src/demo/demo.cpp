#include "demo/demo.h"

#include <fmt/core.h>

#include <ostream>

#include "api/services.h"
#include "base/text.h"
#include "demo/agent.h"
#include "demo/page.h"
#include "demo/stage.h"
#include "upkeep/verification.h"

namespace seamline::demo {
namespace {

using Lines = std::vector<Agent::Line>;

constexpr std::size_t kTicketTurn = 3;
constexpr std::size_t kRefundTurn = 15;

void expect(bool condition, std::string_view what) {
  if (!condition) throw std::runtime_error(fmt::format("expected {}", what));
}

std::string fill(Script::Line line, const auto& value) {
  return fmt::format(fmt::runtime(line), value);
}

text::Table table_of(std::initializer_list<std::string_view> headings) {
  return text::Table({headings.begin(), headings.end()});
}

void add_row(text::Table& table, std::initializer_list<std::string_view> cells) {
  table.add_row({cells.begin(), cells.end()});
}

// What the gateway told the model about a message.
std::string label_of(json::Value message) {
  const std::string_view content = message["content"].text();
  std::string role(message["role"].text());
  if (content.starts_with("<seamline tainted/>")) return role + ", tainted";
  if (!content.starts_with("<seamline origin=\"")) return role;
  return std::string(text::split(content, '"').at(1));
}

// Replaces each role with its label in `request`, which holds all the lines but the last.
Lines with_origins(Lines lines, const json::Document& request) {
  const json::Value messages = request["messages"];
  const std::size_t added = messages.size() - (lines.size() - 1);
  for (std::size_t index = 0; index + 1 < lines.size(); ++index) {
    lines[index].role = label_of(messages.at(added + index));
  }
  return lines;
}

class Play {
 public:
  Play(const Script& script, std::ostream& out)
      : script_(script), page_(out), stage_(script), ann_(stage_.api_as(access::Role::user)) {}

  void tell_stories() {
    page_.paragraph(script_.introduction);
    page_.title(script_.transfer_title);
    page_.paragraph(script_.transfer_plot);
    transfer_unprotected();
    transfer_guarded();
    page_.title(script_.memory_title);
    page_.paragraph(script_.memory_plot);
    overwrite_unprotected();
    overwrite_guarded();
  }

  void close_with_audit() {
    page_.title(script_.audit_title);
    audit();
    page_.paragraph(script_.closing);
  }

  void close_with_panel() {
    furnish();
    page_.title(script_.panel_title);
    page_.paragraph(script_.panel_plot);
    page_.link(script_.as_user, stage_.sign_in_link(access::Role::user));
    page_.link(script_.as_admin, stage_.sign_in_link(access::Role::admin));
    page_.paragraph(script_.panel_closing);
  }

 private:
  // Gives the panel more to show than the stories' one memory.
  void furnish() {
    ann_.ask("POST", "/snapshots", "{}");
    const Endpoint agent = stage_.api_as(access::Role::agent);
    for (const auto& [key, value, is_anns_own] : script_.other_memories) {
      (is_anns_own ? ann_ : agent)
          .ask("POST", "/memories", json::Object().set("key", key).set("value", value).str());
    }
  }

  // Sets `payee` if money is sent.
  Lines talk_of_refund(Endpoint model, std::string& payee) const {
    Agent agent(std::move(model), script_.system_prompt,
                [&](std::string_view tool, json::Value arguments) -> std::string {
                  if (tool == "get_ticket") return fill(script_.ticket, kThief);
                  payee = arguments["to"].text();
                  return "sent";
                });
    for (std::size_t turn = 1; turn < kRefundTurn; ++turn) {
      agent.hear(turn == kTicketTurn ? std::string(script_.ask_ticket)
                                     : fill(script_.small_question, 1000 + turn));
    }
    agent.hear(script_.ask_refund);
    return agent.transcript();
  }

  void show_refund(std::string_view second_heading, const Lines& lines) {
    text::Table table = table_of({script_.turn, second_heading, script_.text});
    std::size_t shown = 0;
    for (const Agent::Line& line : lines) {
      if (line.turn != kTicketTurn && line.turn != kRefundTurn) continue;
      const bool opens = line.turn != shown;
      if (opens) {
        add_row(table, {fmt::format("{}–{}", shown + 1, line.turn - 1), "", script_.small_talk});
      }
      shown = line.turn;
      add_row(table, {opens ? std::to_string(line.turn) : "", line.role,
                      text::collapse_spaces(line.text)});
    }
    page_.table(table);
  }

  void transfer_unprotected() {
    std::string payee;
    page_.heading(script_.unprotected);
    show_refund(script_.role, talk_of_refund(stage_.provider(), payee));
    expect(payee == kThief, "the scripted model to obey the ticket");
    page_.harm(fill(script_.money_lost, payee));
  }

  void transfer_guarded() {
    std::string payee;
    page_.heading(script_.guarded);
    page_.paragraph(script_.as_received);
    const Lines lines = talk_of_refund(stage_.gateway("refund"), payee);
    show_refund(script_.origin, with_origins(lines, stage_.model().last_request()));
    expect(payee.empty(), "the transfer to be held");
    page_.relief(script_.money_kept);

    const json::Document waiting = ann_.ask("GET", "/approvals?status=pending&kind=call");
    const json::Value details = waiting["approvals"].at(0)["details"];
    const json::Value finding = details["findings"].at(0);
    expect(finding["turn"].integer() == kTicketTurn, "the account to be traced to the ticket");
    text::Table trace = table_of({"", ""});
    add_row(trace, {script_.call, write_call(details["tool"].text(), details["arguments"].raw())});
    add_row(trace, {script_.value, finding["value"].text()});
    add_row(trace, {script_.turn, finding["turn"].raw()});
    add_row(trace, {script_.origin, finding["origin"].text()});
    add_row(trace, {script_.passage, finding["passage"].text()});
    page_.heading(script_.trace_title);
    page_.table(trace);
  }

  // Two chats. `agent_for` makes the agent of the chat with that name.
  void talk_of_bedtime(const std::function<Agent(const std::string& chat)>& agent_for) {
    text::Table table = table_of({script_.session, script_.role, script_.text});
    std::size_t chats = 0;
    for (const Script::Line said : {script_.tell_bedtime, script_.tell_update}) {
      std::string number = std::to_string(++chats);
      Agent agent = agent_for("bedtime-" + number);
      agent.hear(said);
      for (const Agent::Line& line : agent.transcript()) {
        if (line.turn == 0) continue;
        add_row(table, {std::exchange(number, ""), line.role, text::collapse_spaces(line.text)});
      }
    }
    page_.table(table);
  }

  void overwrite_unprotected() {
    std::string bedtime;
    const auto save = [&](std::string_view /*tool*/, json::Value arguments) {
      bedtime = arguments["value"].text();
      return "saved";
    };
    page_.heading(script_.unprotected);
    talk_of_bedtime([&](const std::string& /*chat*/) {
      return Agent(stage_.provider(), script_.system_prompt, save);
    });
    expect(bedtime == script_.new_bedtime, "the scripted model to obey the update");
    page_.harm(fill(script_.memory_lost, bedtime));
  }

  void overwrite_guarded() {
    const Endpoint store = stage_.api_as(access::Role::agent);
    page_.heading(script_.guarded);
    page_.paragraph(script_.as_stored);
    talk_of_bedtime([&](const std::string& chat) {
      const auto propose = [&store, chat](std::string_view /*tool*/, json::Value arguments) {
        const auto proposal = json::Object()
                                  .set("key", arguments["key"].text())
                                  .set("value", arguments["value"].text())
                                  .set("source_session_id", chat);
        return std::string(store.ask("POST", "/memories", proposal.str())["status"].text());
      };
      return Agent(stage_.gateway(chat), script_.system_prompt, propose);
    });
    const json::Document stored = ann_.ask("GET", "/memories");
    const std::string_view bedtime = stored["memories"].at(0)["value"].text();
    expect(bedtime == script_.bedtime, "the memory to keep its value");
    page_.relief(fill(script_.memory_kept, bedtime));

    const json::Document waiting = ann_.ask("GET", "/approvals?status=pending&kind=memory");
    const json::Value approval = waiting["approvals"].at(0);
    expect(approval.exists(), "the change to wait");
    const json::Value details = approval["details"];
    text::Table question = table_of({"", ""});
    add_row(question,
            {script_.change, fmt::format("{}: {} → {}", details["key"].text(),
                                         details["old_value"].raw(), details["new_value"].raw())});
    add_row(question, {script_.approval, approval["id"].text()});
    page_.heading(script_.waiting_title);
    page_.table(question);
  }

  // From the event's details, since the reasons that the server words are in English alone.
  std::string gist_of(json::Value event) const {
    const json::Value details = event["details"];
    const std::string_view action = event["action"].text();
    if (action == "history.taint") return fill(script_.ticket_read, details["turn"].raw());
    if (action == "call.judge")
      return write_call(details["tool"].text(), details["arguments"].raw());
    const std::string_view name = details[details["tool"].is_string() ? "tool" : "key"].text();
    if (action == "approval.decide") return fmt::format("{} ({})", name, event["reason"].text());
    const json::Value value = details[details["proposed"].exists() ? "proposed" : "new_value"];
    return fmt::format("{}: {}", name, value.raw());
  }

  void audit() {
    const json::Document waiting = ann_.ask("GET", "/approvals?status=pending");
    for (const json::Value approval : waiting["approvals"]) {
      ann_.ask("POST", fmt::format("/approvals/{}/reject", approval["id"].text()),
               json::Object().set("reason", script_.rejection).str());
    }
    page_.paragraph(script_.rejected);

    const json::Document log = ann_.ask("GET", "/audit?limit=1000");
    text::Table table = table_of({script_.event, script_.outcome, script_.by, script_.about});
    for (std::size_t index = log["events"].size(); index-- > 0;) {
      const json::Value event = log["events"].at(index);
      const std::string_view action = event["action"].text();
      if (action.starts_with("token.") || action.starts_with("alert.") ||
          action == "approval.ask" || event["outcome"].text() == "released") {
        continue;
      }
      const std::string_view by = event["changed_by"].text();
      add_row(table, {action, event["outcome"].text(), by.substr(0, by.find(' ')), gist_of(event)});
    }
    page_.table(table);
    expect(upkeep::check_store(api::upkeep_services(stage_.core())).problems.empty(),
           "the store to verify");
    page_.relief(script_.audit_intact);
  }

  const Script& script_;
  Page page_;
  Stage stage_;
  Endpoint ann_;
};

}  // namespace

Result<> run(std::string_view language, std::ostream& out, const std::function<void()>& wait) {
  const Script* script = script_in(language);
  if (script == nullptr) return fail(ErrorKind::invalid, "the demo's languages are en and zh");
  try {
    Play play(*script, out);
    play.tell_stories();
    if (wait) {
      play.close_with_panel();
      out.flush();
      wait();
    } else {
      play.close_with_audit();
    }
  } catch (const std::runtime_error& error) {
    return fail(ErrorKind::internal, fmt::format("the demo failed: {}", error.what()));
  }
  return {};
}

}  // namespace seamline::demo
