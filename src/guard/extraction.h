#pragma once

#include "guard/core.h"
#include "memory/extractor.h"

namespace seamline::guard {

// Has `extractor` read the next queued turn, and proposes what it finds. Returns false if none is
// due. After an error the turn stays queued, and is tried again later.
Result<bool> extract_next(Core& core, memory::Extractor& extractor);

}  // namespace seamline::guard
