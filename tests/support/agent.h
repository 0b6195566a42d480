#pragma once

#include "action/gate.h"
#include "support/chat.h"

namespace seamline::testing {

// A conversation whose calls go before the gate.
class Agent : public Chat {
 public:
  action::IsGranted is_granted;

  // The first rule that holds the call, or "passes".
  std::string_view calls(std::string tool, std::string arguments, bool free_form = false) {
    const action::Verdict verdict =
        judge({"call", std::move(tool), std::move(arguments), free_form});
    return verdict.holds() ? name_of(verdict.findings.front().rule) : "passes";
  }

  action::Verdict judge(const history::Call& call) { return gate().judge(call, is_granted); }

  action::Gate gate() {
    const history::Intake intake = send();
    action::Scene scene{.turns = {record.turns().begin(), record.turns().end()},
                        .tools = tools,
                        .tainted = intake.tainted};
    for (const history::Turn* turn : intake.turns) {
      if (turn->aside) scene.authority.push_back(turn);
    }
    for (const history::Turn* turn : record.line_to(intake.tip)) scene.authority.push_back(turn);
    return {policy, std::move(scene), readings_};
  }

 private:
  action::Readings readings_;
};

}  // namespace seamline::testing
