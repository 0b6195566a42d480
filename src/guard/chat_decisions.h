#pragma once

#include <string>
#include <vector>

#include "guard/core.h"
#include "history/message.h"

// Decisions as they bear on a conversation: made in it, told to its model, and carried out.
namespace seamline::guard {

class Exchange;

// Carries out the reply to a code, if the request ends in a new one. Returns what the user is told;
// empty if it was none.
std::string decide_in_chat(Core& core, Exchange& exchange);

// Shows the model each decision once, in the new turn that ends the request.
void note_decisions(Core& core, store::Reader& reader, Exchange& exchange);

// The approved calls for which the request asks and for nothing else: it was answered with
// just that call before, or the user has only typed their code. An id that can't be used again is
// empty.
std::vector<history::Call> calls_to_hand_out(Core& core, const Exchange& exchange);

// What sub-agents wait for, and the user hasn't been told of.
std::vector<access::Approval> untold_holds(Core& core, const Exchange& exchange);

}  // namespace seamline::guard
