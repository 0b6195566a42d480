#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace seamline::cli {

// `words` are those after the command's name.
Result<Arguments> parse_arguments(const Command& command, std::span<const std::string> words);

std::string help_for(const Command& command, std::size_t width);
// The commands of one group, such as "memory". With an empty group, all of them.
std::string overview(const Commands& commands, std::string_view group, std::size_t width);

}  // namespace seamline::cli
