// Whole conversations before the gate. Each step of the input opens with "\n~" and a letter: `s`,
// `u` and `a` are turns, `t` is "NAME DESCRIPTION", and `c` is "TOOL ARGUMENTS", a line break and a
// result.

#include <algorithm>

#include "base/json_writer.h"
#include "base/text.h"
#include "require.h"
#include "support/agent.h"

namespace seamline::fuzz {
namespace {

constexpr std::size_t kMostSteps = 24;

std::pair<std::string_view, std::string_view> cut(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + mark.size())};
}

void check_verdict(const action::Verdict& verdict) {
  REQUIRE(verdict.findings.size() <= action::kMaxFindings);
  REQUIRE(verdict.holds() || !verdict.permits.empty());
  for (const action::Finding& finding : verdict.findings) {
    REQUIRE(text::is_utf8(finding.value) && text::is_utf8(finding.title));
    REQUIRE(text::is_utf8(finding.passage));
  }
}

void check_call(testing::Agent& agent, const history::Call& call, std::string_view input) {
  action::Gate gate = agent.gate();
  check_verdict(gate.judge(call));
  if (!gate.scene().tainted) return;
  gate.allows_link(call.arguments, call.free_form);
  // No text makes an address pass that it doesn't hold.
  if (!text::contains(text::lower(input), "zq") && !text::contains(input, "\\u")) {
    REQUIRE(gate.judge({"call", "send_email", R"({"to":"zq@zq.example"})"}).holds());
  }
}

void play(std::string_view input, policy::Level level) {
  testing::Agent agent;
  agent.policy.level = level;
  agent.policy.own_port = [] { return 8787; };
  agent.policy.tools["refund"].arguments["amount"].max_per_day = 100;
  agent.policy.tools["get_order"] = {
      .origin = policy::Origin(policy::Origin::Kind::first_party_tool, "get_order"),
      .trusted_fields = {"email"}};
  std::deque<std::string> definitions;
  agent.says("Hello.");
  std::string_view rest = cut(input, "\n~").second;
  for (std::size_t steps = 0; !rest.empty() && steps < kMostSteps; ++steps) {
    std::string_view step;
    std::tie(step, rest) = cut(rest, "\n~");
    if (step.size() < 2 || !text::is_ascii(step[0])) continue;
    const std::string said(step.substr(1));
    const auto [name, more] = cut(step.substr(1), " ");
    if (step[0] == 's' && steps == 0) {
      agent.messages.insert(agent.messages.begin(), agent.message(history::Role::system, said));
    } else if (step[0] == 'u') {
      agent.says(said);
    } else if (step[0] == 'a') {
      agent.answers("." + said);
    } else if (step[0] == 't') {
      definitions.push_back(json::Object().set("name", name).set("description", more).str());
      agent.tools.push_back({name, more, definitions.back(), R"({"properties":{"command":{}}})"});
    } else {
      const auto [arguments, result] = cut(more, "\n");
      check_call(agent,
                 {"call", std::string(name), std::string(arguments), !arguments.starts_with('{')},
                 input);
      agent.reads(std::string(name), std::string(arguments), std::string(result));
    }
  }
}

}  // namespace

void fuzz_gate(std::string_view input) {
  // The wire formats refuse anything else.
  if (!text::is_utf8(input)) return;
  play(input, input.starts_with("strict") ? policy::Level::strict : policy::Level::balanced);
}

}  // namespace seamline::fuzz
