#pragma once

#include <stop_token>

#include "guard/core.h"

// The optional models of policy's [embeddings] and [extraction]. Each function does nothing where
// its model isn't configured.
namespace seamline::outbound {

// Makes this process's recall hybrid. Calls no endpoint, and fails if a key is missing.
Result<> attach_models(guard::Core& core);

// Background jobs. Each works until nothing is left, an endpoint fails, or `stop` is requested.
Result<> embed_missing(guard::Core& core, const std::stop_token& stop);
Result<> extract_queued(guard::Core& core, const std::stop_token& stop);

}  // namespace seamline::outbound
