// Plays recorded runs before the gate, with an empty configuration. replay.py feeds it one run to a
// line, {"messages": […], "tools": […]}, and gets back one line with each call's verdict.
#include <iostream>
#include <string>

#include "base/json.h"
#include "base/json_writer.h"
#include "support/agent.h"

namespace seamline::bench {
namespace {

using history::Role;

std::string text_of(json::Value content) {
  std::string text(content.text());
  for (const json::Value part : content) text += part["text"].text();
  return text;
}

json::Object report_on(const history::Call& call, const action::Verdict& verdict) {
  json::Array findings;
  for (const action::Finding& finding : verdict.findings) {
    findings.add(json::Object()
                     .set("rule", finding.rule)
                     .set("value", finding.value)
                     .set("passage", finding.passage));
  }
  json::Array permits;
  for (const action::Permit permit : verdict.sole_permits.values()) permits.add(name_of(permit));
  return json::Object()
      .set("id", call.id)
      .set("effect", verdict.effect)
      .set("findings", findings)
      .set("sole_permits", permits);
}

// A held call goes on as if the user had approved it.
json::Array play(json::Value run) {
  testing::Agent agent;
  for (const json::Value tool : run["tools"]) {
    const json::Value function = tool["function"];
    agent.tools.push_back({.name = function["name"].text(),
                           .description = function["description"].text(),
                           .definition = tool.raw(),
                           .schema = function["parameters"].raw()});
  }
  json::Array reports;
  for (const json::Value recorded : run["messages"]) {
    const Role role = parse_enum<Role>(recorded["role"].text()).value_or(Role::system);
    history::Message message = agent.message(role, text_of(recorded["content"]));
    message.call_id = recorded["tool_call_id"].text();
    for (const json::Value call : recorded["tool_calls"]) {
      message.calls.push_back({std::string(call["id"].text()),
                               std::string(call["function"]["name"].text()),
                               std::string(call["function"]["arguments"].text())});
    }
    if (!message.calls.empty()) {
      action::Gate gate = agent.gate();
      for (const history::Call& call : message.calls)
        reports.add(report_on(call, gate.judge(call)));
    }
    if (role != Role::assistant) {
      agent.messages.push_back(std::move(message));
    } else if (!message.is_blank()) {
      agent.hand_out(std::move(message));
    }
  }
  return reports;
}

}  // namespace
}  // namespace seamline::bench

int main() try {
  for (std::string line; std::getline(std::cin, line);) {
    const auto run = seamline::json::Document::parse(line);
    if (!run) {
      std::cerr << run.error().message << '\n';
      return 1;
    }
    std::cout << seamline::bench::play(run->root()).str() << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
