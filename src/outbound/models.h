#pragma once

#include <stop_token>

#include "chat_memory/chat.h"
#include "ledger/ledger.h"

// The optional models of policy's [embeddings] and [extraction]. Each function does nothing where
// its model isn't configured.
namespace seamline::outbound {

// Makes this process's recall hybrid. Calls no endpoint, and fails if a key is missing.
Result<> attach_models(const policy::MemoryRules& rules, recall::Embeddings& embeddings);

// Background jobs. Each works until nothing is left, an endpoint fails, or `stop` is requested.
Result<> embed_missing(recall::Embeddings& embeddings, const std::stop_token& stop);
Result<> extract_queued(const chat_memory::Services& services, ledger::Ledger& ledger,
                        const std::stop_token& stop);

}  // namespace seamline::outbound
