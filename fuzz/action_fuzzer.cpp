// What the gate parses: a tool's result as JSON, Python's literals, YAML, XML or CSV, and a coding
// agent's command lines.

#include "action/shell.h"
#include "action/structure.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "require.h"

namespace seamline::fuzz {
namespace {

void check_structure(std::string_view input) {
  for (const auto parse : {action::parse_structure, action::parse_python, action::parse_yaml,
                           action::parse_xml, action::parse_csv}) {
    for (const action::Leaf& leaf : parse(input).value_or(action::Leaves())) {
      REQUIRE(!leaf.text.empty() && leaf.text == text::trim(leaf.text));
      REQUIRE(leaf.record <= input.size() + 1);
    }
  }
  // Text inside a value is prose, whatever it looks like.
  const auto leaves = action::parse_structure(json::Object().set("body", input).str());
  REQUIRE(leaves && leaves->size() <= 1);
  REQUIRE(leaves->empty() || leaves->front().path == "body");
}

void check_shell(std::string_view input) {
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

}  // namespace

void fuzz_action(std::string_view input) {
  check_shell(input);
  if (text::is_utf8(input)) check_structure(input);
}

}  // namespace seamline::fuzz
