#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "action/project.h"

namespace seamline::action {

// What takes a command out of the project: a path, or the whole of a command that isn't known to
// stay inside. Empty if it only edits, builds and tests there.
std::vector<std::string> ways_out_of(const Project& project, std::string_view command_line);
// The same for a command that runs without a shell.
std::vector<std::string> ways_out_of(const Project& project, std::span<const std::string> words);

}  // namespace seamline::action
