// A coding agent's command lines.

#include "action/shell.h"
#include "require.h"

namespace seamline::fuzz {

void check(std::string_view input) {
  if (const auto commands = action::parse_shell(input)) REQUIRE(commands->size() <= input.size());

  // Whatever stands in single quotes is one word, and runs nothing.
  std::string line = "echo 'x";
  for (const char c : input) line += c == '\'' ? R"('\'')" : std::string(1, c);
  const auto quoted = action::parse_shell(line + "'; rm y");
  REQUIRE(quoted && quoted->size() == 2);
  REQUIRE((quoted->front().words == std::vector<std::string>{"echo", "x" + std::string(input)}));
  REQUIRE(quoted->front().files.empty() && quoted->front().expansion.empty());
  REQUIRE(quoted->back().words.front() == "rm");
}

}  // namespace seamline::fuzz
