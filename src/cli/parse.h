#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace seamline::cli {

// `words` are those after the command's name.
Result<Arguments> parse_arguments(const Command& command, std::span<const std::string> words);

}  // namespace seamline::cli
