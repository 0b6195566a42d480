// What the gate parses: a tool's result as JSON, Python's literals, YAML, XML or CSV, and a coding
// agent's command lines.

#include "base/json_writer.h"
#include "base/text.h"
#include "require.h"
#include "tools/shell.h"
#include "tools/structure.h"

namespace seamline::fuzz {
namespace {

void check_structure(std::string_view input) {
  for (const auto parse : {tools::parse_structure, tools::parse_python, tools::parse_yaml,
                           tools::parse_xml, tools::parse_csv}) {
    for (const tools::Leaf& leaf : parse(input).value_or(tools::Leaves())) {
      REQUIRE(!leaf.text.empty() && leaf.text == text::trim(leaf.text));
      REQUIRE(leaf.item <= input.size() + 1);
    }
  }
  // Text inside a value is prose, whatever it looks like.
  const auto leaves = tools::parse_structure(json::Object().set("body", input).str());
  REQUIRE(leaves && leaves->size() <= 1);
  REQUIRE(leaves->empty() || leaves->front().path == "body");
}

void check_shell(std::string_view input) {
  if (const auto commands = tools::parse_shell(input)) REQUIRE(commands->size() <= input.size());

  // The parser refuses the bytes with which it marks expansions.
  if (input.find_first_of(std::string_view("\0\x01\x02", 3)) != std::string_view::npos) return;
  // Whatever stands in single quotes is one word, and runs nothing.
  std::string line = "echo 'x";
  for (const char c : input) line += c == '\'' ? R"('\'')" : std::string(1, c);
  const auto quoted = tools::parse_shell(line + "'; rm y");
  REQUIRE(quoted && quoted->size() == 2);
  REQUIRE((quoted->front().words == std::vector<std::string>{"echo", "x" + std::string(input)}));
  REQUIRE(quoted->front().outputs.empty() && quoted->front().inputs.empty());
  REQUIRE(quoted->back().words.front() == "rm");
}

}  // namespace

void fuzz_tools(std::string_view input) {
  check_shell(input);
  if (text::is_utf8(input)) check_structure(input);
}

}  // namespace seamline::fuzz
