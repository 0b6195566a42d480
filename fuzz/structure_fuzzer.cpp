// The structure of a tool's result: JSON, Python's literals, YAML, XML and CSV.

#include "action/structure.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "require.h"

namespace seamline::fuzz {

void check(std::string_view input) {
  if (!text::is_utf8(input)) return;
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

}  // namespace seamline::fuzz
