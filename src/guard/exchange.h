#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/profile.h"
#include "guard/core.h"
#include "history/message.h"
#include "history/plan.h"

namespace seamline::guard {

// A request to a model, in a form that belongs to no vendor.
struct Request {
  access::Principal principal;
  UserName user;
  std::string conversation;  // The client's name for it; may be empty.
  std::vector<history::Message> messages;
  std::vector<history::Tool> tools;
  bool wants_json = false;
  bool forces_call = false;
  const clients::Profile* client = nullptr;  // Null if it isn't known.
  bool is_from_sub_agent = false;
};

// What one choice of the model's answer holds besides its text.
struct Proposal {
  std::vector<history::Call> calls;
  std::string reasoning;  // As history::Message has it.
  std::string refusal;    // Text that the wire format keeps apart. It passes as it is.
};

// What the client gets of one choice.
struct Release {
  std::string text;                // Follows all that pass_text() returned. Our notices are in it.
  std::vector<std::size_t> calls;  // Indexes into the proposal's calls, ascending.
};

// A call that was held, or would have been in `observe` mode.
struct Hold {
  std::string tool;  // Empty unless the request offered it or policy lists it.
  std::string_view rule;
  bool is_observed = false;
};

struct Outcome {
  std::vector<Release> choices;
  std::vector<ApprovalId> approvals;  // One for each held call.
  std::vector<Hold> holds;
  std::string metadata;  // A JSON object for programs: conversation, holds and memory.
  // Set where a call was held and the client could not read a notice. Send it in place of the
  // answer.
  std::optional<Error> refusal;
};

// One request and its answer, whatever the wire format. One thread may use it at a time. Only the
// getters and pass_text() never block; the rest throw if the database fails.
class Exchange {
 public:
  // Verifies and labels the history, and recalls memories. What the tools' views point to must
  // outlive the exchange; the messages are read only here.
  static Result<std::unique_ptr<Exchange>> open(Core& core, Request request);
  ~Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  const ConversationId& conversation() const;
  // In `observe` mode the plan changes nothing, text passes as it is, and every call is released.
  bool observes() const;
  bool is_tainted() const;
  const history::Plan& plan() const;
  // What the request adds to the ledger.
  std::size_t new_bytes() const;
  // Approved calls that answer the request by themselves. The caller may propose them
  // in place of a model's answer.
  const std::vector<history::Call>& approved_calls() const;

  // Takes the next piece of a choice's text, and returns what the client may have of it so far. A
  // link is kept back until it is whole, and a call written as text until it is judged.
  // The pieces' sizes make no difference to the result.
  std::string pass_text(std::size_t choice, std::string_view piece);

  // For policy's `wait`, before close(): asks for the approvals that the calls need, and returns
  // those that wait. any_waits() says whether one of them still does.
  std::vector<ApprovalId> ask(const std::vector<Proposal>& proposals);
  bool any_waits(const std::vector<ApprovalId>& approvals) const;

  // Judges the calls of a finished answer, one proposal for each choice, and stores the exchange.
  // Nothing of a call may reach the client before this returns. After an error nothing is stored.
  Result<Outcome> close(const std::vector<Proposal>& proposals);
  // The answer broke off. Stores the text that has passed, since the client may send it back.
  void abandon();

 private:
  struct State;
  explicit Exchange(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace seamline::guard
