#pragma once

#include <string>
#include <vector>

#include "guard/inbound.h"
#include "guard/memory_requests.h"

namespace seamline::guard {

struct Briefing {
  std::vector<history::Note> notes;
  std::vector<MemoryId> matched;  // Best first, whether shown now or earlier.
  std::string degraded;
};

// What the model should hear after the new turn `tip`: what became of the memories that it saw, the
// memories that fit the turn, and the changes that wait.
Briefing brief_on_memories(Core& core, const Request& request, const Inbound& inbound,
                           const history::Turn& tip, const RequestOutcome& asked);

}  // namespace seamline::guard
