#pragma once

#include <string>
#include <vector>

#include "chat_memory/session.h"
#include "guard/inbound.h"

namespace seamline::guard {

// What a user is told of their memory, in their language. The news of their own requests waits for
// the answer that `ends_turn`.
std::vector<std::string> notices_of_memory(Core& core, const Inbound& inbound,
                                           const chat_memory::Report& report, bool ends_turn);

}  // namespace seamline::guard
