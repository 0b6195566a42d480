#pragma once

#include "cli/command.h"
#include "cli/local_api.h"

namespace seamline::cli {

// `memory search`, `memory duplicates` and `memory stale`.
Commands memory_search_commands();

void print_memories(const Terminal& terminal, const LocalApi& api, json::Value entries);

}  // namespace seamline::cli
