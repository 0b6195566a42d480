#pragma once

#include <optional>
#include <span>
#include <vector>

#include "action/gate.h"
#include "guard/core.h"
#include "ledger/rows.h"

namespace seamline::guard {

// What becomes of one call.
struct Ruling {
  const history::Call* call = nullptr;
  action::Verdict verdict;
  std::string identity;  // What an approval must match.
  std::optional<access::Approval> approval;
  bool is_released = false;
  bool is_alone = false;    // Its answer has no other call.
  bool is_written = false;  // It stands in the answer's text.
  bool may_go_to_prompt = false;

  // The client gets it, and its hook will ask the user.
  bool goes_to_prompt() const {
    return is_released && approval && approval->status == access::ApprovalStatus::pending;
  }
};

// Who made a call, and where.
struct Occasion {
  const ledger::Header& conversation;
  const access::Principal& principal;
  std::int64_t turn = 0;
  history::TurnId after;  // What the answer follows.
  bool is_by_sub_agent = false;
  bool may_have_holds = false;  // Earlier ones, in this conversation.
};

// Judges the calls of one choice. Nothing is released yet.
std::vector<Ruling> judge_calls(Core& core, action::Gate& gate, const ledger::Header& conversation,
                                std::span<const history::Call> calls);
// Whether settle() has anything to store.
bool leaves_record(const Ruling& ruling);
// Sets the approval of a held call: one that was given already, or one that now waits.
void ask_for(Core& core, store::Transaction& transaction, const Occasion& occasion, Ruling& ruling);
// Releases or holds the call, spends its approval, and logs it.
void settle(Core& core, store::Transaction& transaction, const Occasion& occasion, Ruling& ruling);

// Empty for a call that is held.
json::Array permits_of(const action::Verdict& verdict);
json::Array to_json(const std::vector<action::Finding>& findings);

}  // namespace seamline::guard
