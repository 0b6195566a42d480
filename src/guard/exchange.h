#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "action/gate.h"
#include "guard/choice.h"
#include "guard/core.h"
#include "guard/request.h"
#include "history/intake.h"
#include "ledger/ledger.h"

namespace seamline::guard {

// One request and its answer, whatever the wire format. One thread may use it at a time. Only the
// getters and pass_text() never block; the rest throw if the database fails.
class Exchange final : public OpenAnswers::Answer {
 public:
  // Verifies and labels the history, and recalls memories. The request's views are read only here.
  static Result<std::shared_ptr<Exchange>> open(Core& core, Request request);
  // Only for its plan: it writes nothing, and recalls nothing new.
  static Result<std::shared_ptr<Exchange>> rehearse(Core& core, Request request);

  const ledger::Header& header() const { return record->header; }
  std::int64_t turn_number() const { return intake.tip == nullptr ? 0 : intake.tip->number; }
  // In `observe` mode the plan changes nothing, text passes as it is, and every call is released.
  bool observes() const { return core_.policy().level == policy::Level::observe; }
  // What the request adds to the ledger.
  std::size_t new_bytes() const;
  // The request's messages with their digests, and the turn of each, which may be null.
  std::vector<history::Message> take_messages() { return std::move(request_.messages); }
  history::TurnPtr turn_of(std::size_t message) const;

  // Takes the next piece of a choice's text, and returns what the client may have of it so far. A
  // link is kept back until it is whole, and a call written as text until it is judged.
  // The pieces' sizes make no difference to the result.
  std::string pass_text(std::size_t choice, std::string_view piece);

  // For policy's `wait`, before close(): asks for the approvals that the calls need, and returns
  // those that wait. any_waits() says whether one of them still does.
  std::vector<ApprovalId> ask(const std::vector<wire::Proposal>& proposals);
  bool any_waits(const std::vector<ApprovalId>& approvals) const;

  // Judges the calls of a finished answer, one proposal for each choice, and stores the exchange.
  // Nothing of a call may reach the client before this returns. After an error nothing is stored.
  Result<Outcome> close(const std::vector<wire::Proposal>& proposals);
  // The answer broke off. Stores the text that has passed, since the client may send it back.
  void abandon();

  // What open() found.
  std::shared_ptr<ledger::Record> record;
  history::Intake intake;
  history::Plan plan;
  action::Scene scene;
  clients::CallSyntax call_syntax;
  // They answer the request by themselves. The caller may propose them in place of a model's
  // answer.
  std::vector<history::Call> approved_calls;
  std::string earlier_reasoning;  // Of an assistant turn that ends the request.
  bool is_chore = false;
  bool is_delegated = false;  // It is a chore or a sub-agent's, so no user reads the answer.
  bool may_have_holds = false;
  bool takes_codes = false;
  Time codes_void_before;

 private:
  Exchange(Core& core, Request request);

  Result<> examine();
  std::shared_ptr<ledger::Record> find_record(store::Reader& reader, std::vector<Digest>& digests);
  void make_plan();
  void own_tools();
  void store_early(bool for_retry);

  bool reads_prose() const { return !request_.wants_json && !request_.forces_call && !is_chore; }
  Occasion occasion() const;
  AnswerText& text_of(std::size_t choice);
  AnswerDraft draft_of(std::string text) const;
  void store_passed();
  void store_if_it_begins(std::string_view start) override;
  bool is_stored(const history::Turn& answer) const;
  bool may_go_to_prompt(const history::Call& call, const wire::Proposal& proposal) const;
  std::vector<Ruling> rulings_on(std::size_t index, const wire::Proposal& proposal);
  Choice judge(std::size_t index, const wire::Proposal& proposal);
  Hold hold_of(const Ruling& ruling) const;
  Outcome conclude(std::span<const Choice> choices, std::vector<history::TurnPtr>& turns,
                   std::vector<history::Mark>& marks) const;

  Core& core_;
  Request request_;
  std::string tools_;                    // What the request's tools point to.
  std::optional<history::Marks> marks_;  // For a conversation without an id.
  bool may_propose_ = false;             // The model is told how to propose memories.
  std::string reply_;                    // To the user's code.
  std::shared_ptr<void> listing_;        // Among the open answers.

  std::mutex mutex_;  // Guards the rest, which another request may have stored.
  bool is_over_ = false;
  std::vector<history::TurnPtr> unstored_;
  std::optional<action::Gate> gate_;
  std::optional<chat_memory::Session> memory_;  // Only where the user is asking.
  std::deque<AnswerText> texts_;
};

}  // namespace seamline::guard
