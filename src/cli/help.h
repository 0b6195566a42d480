#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cli/command.h"

namespace seamline::cli {

std::string help_for(const Command& command, std::size_t width);
// The commands of one group, such as "memory". With an empty group, all of them.
std::string overview(const Commands& commands, std::string_view group, std::size_t width);

}  // namespace seamline::cli
