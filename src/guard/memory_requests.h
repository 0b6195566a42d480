#pragma once

#include <vector>

#include "guard/inbound.h"
#include "memory/requests.h"

namespace seamline::guard {

// The requests that the user made, and not a document or a transcript in their turn.
std::vector<memory::ExplicitRequest> requests_in(const history::Turn& turn);

struct RequestOutcome {
  std::vector<history::Note> news;  // For the model, and later for the user.
  std::vector<MemoryId> concerned;  // The memories for which a change now waits.
};

// Proposes to the write gate what `turn` asks for.
void carry_out_requests(Core& core, const Request& request, const Inbound& inbound,
                        const history::Turn& turn, RequestOutcome& outcome);

// Whatever the role, words from a chat are only proposed.
memory::Writer proposer_for(const access::Principal& principal);
// The name under which memories from this conversation are filed.
std::string session_of(const history::Header& conversation);

}  // namespace seamline::guard
