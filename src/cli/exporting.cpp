#include "cli/exporting.h"

#include <fmt/core.h>

#include <ostream>

#include "base/files.h"
#include "cli/output.h"

namespace seamline::cli {

Result<UserName> user_named(const Arguments& arguments) {
  auto user = parse_user_name(arguments.has("--user") ? arguments["--user"] : "local");
  if (!user) return misuse(user.error().message);
  return user;
}

void note_other_users(const Terminal& terminal, std::string_view noun, const UserName& user) {
  note(terminal, fmt::format("No {} for {}. Name another user with --user.", noun, user.str()));
}

Option output_option() {
  return {"--output", "FILE", "write to this new file (default: standard output)"};
}

Result<> write_export(const Arguments& arguments, const Terminal& terminal,
                      std::string_view content) {
  if (!arguments.has("--output")) {
    terminal.out << content;
    return {};
  }
  const std::string& name = arguments["--output"];
  // It may be an earlier export with edits in it.
  if (std::filesystem::exists(name)) {
    return fail(ErrorKind::conflict, name + " exists; remove it, or name another file");
  }
  replace_file(std::filesystem::absolute(name), content);
  note(terminal, fmt::format("Wrote {}.", name));
  return {};
}

}  // namespace seamline::cli
