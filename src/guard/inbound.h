#pragma once

#include <memory>
#include <span>

#include "action/gate.h"
#include "clients/text_calls.h"
#include "guard/exchange.h"
#include "history/intake.h"
#include "history/ledger.h"

namespace seamline::guard {

// A request, verified and labelled, with its new turns ready to be stored.
struct Inbound {
  std::shared_ptr<history::Record> record;
  std::optional<history::Marks> marks;  // For a conversation without an id.
  history::Intake intake;
  history::Plan plan;
  action::Scene scene;
  clients::CallSyntax call_syntax;
  bool is_chore = false;
  bool is_delegated = false;  // It is a chore or a sub-agent's, so no user reads the answer.
  bool may_propose = false;   // The model is told how to propose memories.
  bool may_have_holds = false;
  bool takes_codes = false;
  Time codes_void_before;

  const history::Header& header() const { return record->header; }
  std::int64_t turn_number() const { return intake.tip == nullptr ? 0 : intake.tip->number; }
};

// Without the envelopes and the plan.
Result<Inbound> examine(Core& core, store::Reader& reader, const Request& request);
// Renders the new turns, whose notes are now final, and plans what goes upstream.
void prepare(Core& core, const Request& request, Inbound& inbound);
// Both, for a dry run: it writes nothing, and recalls nothing new.
Result<Inbound> receive(Core& core, store::Reader& reader, const Request& request);

// Gives a finished turn its envelopes.
void render(Core& core, const UserName& user, history::Turn& turn);

// Stores turns, and logs what is remarkable about them.
void store_turns(Core& core, store::Transaction& transaction, const history::Header& conversation,
                 std::span<const history::TurnPtr> turns,
                 std::span<const history::Mark> marks = {});

// "turn 3 (user) was altered"
std::string describe_finding(const history::Turn& turn);

}  // namespace seamline::guard
