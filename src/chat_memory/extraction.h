#pragma once

#include "chat_memory/chat.h"
#include "ledger/ledger.h"
#include "memory/extractor.h"

namespace seamline::chat_memory {

// Has `extractor` read the next queued turn, and proposes what it finds. Returns false if none is
// due. After an error the turn stays queued, and is tried again later.
Result<bool> extract_next(const Services& services, ledger::Ledger& ledger,
                          memory::Extractor& extractor);

}  // namespace seamline::chat_memory
