#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "history/message.h"
#include "history/plan.h"
#include "wire/splice.h"

// The items that make up the input and the output of OpenAI Responses. The readers throw Malformed.
namespace seamline::wire::responses {

// The id of a message that we wrote begins so. The provider doesn't know such an id.
inline constexpr std::string_view kOurMessage = "msg_seamline";
// In the id of a call that we handed out.
inline constexpr std::string_view kOurCall = "_seamline";

enum class Kind : std::uint8_t {
  message,
  call,    // One that the client runs, or approves.
  result,  // The client's answer to that.
  sealed,  // As wire/sealed.h has it.
  agent_message,
  setting,
  reference,
};
Kind kind_of(json::Value item);

std::string_view call_id_of(json::Value item);
// A call that is no function is named after its type, and its other members are its arguments.
history::Call read_call(json::Value item);
bool is_function(json::Value call);
// The members that are no part of such arguments.
bool is_bookkeeping(std::string_view key);
// The strings of a result that isn't a function's.
std::vector<json::Value> strings_of_result(json::Value result);

// Where an item of a request's input belongs.
struct Slot {
  json::Value item;
  Kind kind;
  std::size_t turn;  // An index into the request's messages. A setting has none of its own.
};
// Adds the input's turns to `turns`. A run of the assistant's items is one turn, and so is
// another agent's message, unless the provider `hosts_agents`: then that is part of an answer.
std::vector<Slot> read_input(json::Value input, bool hosts_agents,
                             std::vector<history::Message>& turns, std::deque<std::string>& joined);
// For a body whose `instructions` and `input` were read in that order.
Splice rewrite_body(const json::Document& body, const std::vector<Slot>& slots,
                    const history::Plan& plan);

// The provider refuses `created_by` in a request, and what we replay for a client is as it came.
bool has_output_only(std::string_view body);
std::string without_output_only(std::string body);

}  // namespace seamline::wire::responses
