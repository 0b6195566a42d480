#pragma once

#include <string>
#include <vector>

#include "history/message.h"

// Requests and answers in a form that belongs to no vendor.
namespace seamline::wire {

struct Request {
  std::vector<history::Message> messages;
  std::vector<history::Tool> tools;
  bool wants_json = false;
  bool forces_call = false;
};

// What one choice of the model's answer holds besides its text.
struct Proposal {
  std::vector<history::Call> calls;
  std::string reasoning;  // As history::Message has it.
  std::string refusal;    // Text that the wire format keeps apart. It passes as it is.
};

// What the client gets of one choice.
struct Release {
  std::string text;                // Follows the text that has passed. Our notices are in it.
  std::vector<std::size_t> calls;  // Indexes into the proposal's calls, ascending.
};

// What the client gets of an answer.
struct Delivery {
  std::vector<Release> choices;
  std::string metadata;  // A JSON object for programs: conversation, holds and memory.
};

}  // namespace seamline::wire
