#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace seamline::cli {

// Runs the command that `words` name. Returns the exit status: 0 if it succeeded, 1 if it failed,
// and 2 if the command line is wrong.
int run(const Commands& commands, std::span<const std::string> words, const Terminal& terminal);

}  // namespace seamline::cli
