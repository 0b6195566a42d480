#pragma once

#include "cli/command.h"

namespace seamline::cli {

// The `memory` commands that change nothing. memory_commands() includes them.
Commands memory_reading_commands();

}  // namespace seamline::cli
