#pragma once

#include <string_view>

#include "base/ids.h"
#include "cli/command.h"

// Shared by the commands that read and write users' files.
namespace seamline::cli {

// --user, or `local`.
Result<UserName> user_named(const Arguments& arguments);
// For an empty result, whose likeliest cause is the wrong user.
void note_other_users(const Terminal& terminal, std::string_view noun, const UserName& user);

Option output_option();
// To a new file that only its owner can read, or without --output to the terminal.
Result<> write_export(const Arguments& arguments, const Terminal& terminal,
                      std::string_view content);

}  // namespace seamline::cli
