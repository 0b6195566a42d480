#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/principal.h"
#include "base/result.h"
#include "clients/profile.h"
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

}  // namespace seamline::guard
