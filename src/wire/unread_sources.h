#pragma once

#include <vector>

#include "base/json.h"
#include "history/message.h"

namespace seamline::wire {

// Adds a hosted tool for each member of a body through which the model gets text that we don't
// read, such as vLLM's `documents`. No turn could carry that taint: the text comes and goes between
// requests, while a turn must stay the same. Throws Malformed.
void add_unread_sources(json::Value body, std::vector<history::Tool>& tools);

}  // namespace seamline::wire
