#pragma once

#include "base/json_writer.h"
#include "timeline/services.h"

namespace seamline::timeline {

// What was said around a held call, oldest first: its own turn, the two before and the one after,
// on its branch of the conversation. Prompts, recalled memories and revoked turns are left out, and
// secrets are masked. Empty if the conversation is gone.
json::Array turns_around(const Services& services, store::Reader& reader,
                         const access::Approval& approval);

}  // namespace seamline::timeline
