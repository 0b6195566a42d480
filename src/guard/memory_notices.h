#pragma once

#include <string>
#include <vector>

#include "chat_memory/session.h"
#include "guard/core.h"

namespace seamline::guard {

class Exchange;

// What a user is told of their memory, in their language. The news of their own requests waits for
// the answer that `ends_turn`.
std::vector<std::string> notices_of_memory(Core& core, const Exchange& exchange,
                                           const chat_memory::Report& report, bool ends_turn);

}  // namespace seamline::guard
