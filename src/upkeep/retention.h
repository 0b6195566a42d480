#pragma once

#include <cstddef>
#include <stop_token>

#include "guard/core.h"

// Each deletes what is older than `cutoff`, a little in each transaction, and returns how many.
namespace seamline::upkeep {

// By their last turn. One whose header or last turn was edited stays, as evidence.
std::size_t expire_conversations(guard::Core& core, Time cutoff, const std::stop_token& stop = {});
// Each user's newest stays.
std::size_t expire_snapshots(guard::Core& core, Time cutoff, const std::stop_token& stop = {});
// By the end of their life.
std::size_t expire_tokens(guard::Core& core, Time cutoff, const std::stop_token& stop = {});

}  // namespace seamline::upkeep
