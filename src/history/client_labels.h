#pragma once

#include <span>
#include <string>

#include "history/turn.h"
#include "policy/policy.h"

// Lowers the stretches of a turn that its client put there. None of these raises any trust.
namespace seamline::history {

// `breaks` are those of the turn's message.
void lower_clients_parts(Turn& turn, std::span<const std::size_t> breaks);
// For a user turn that holds the result of a call which `answer` wrote as text. `answer` may be
// null.
void lower_text_result(Turn& turn, const Turn* answer, const policy::Policy& policy);
// All that isn't among the user's `prompts` is the client's.
void lower_untyped(Turn& turn, std::span<const std::string> prompts);

}  // namespace seamline::history
