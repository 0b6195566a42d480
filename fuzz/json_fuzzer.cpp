// JSON, and the other small formats of src/base.

#include "base/base64.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "base/text_file.h"
#include "base/time_text.h"
#include "require.h"

namespace seamline::fuzz {
namespace {

// Splicing relies on each value's bytes lying within its parent's, after its elder sibling's.
void check_nesting(json::Value parent) {
  const char* from = parent.raw().data();
  std::size_t children = 0;
  for (const json::Value child : parent) {
    REQUIRE(child.raw().data() > from);
    from = &child.raw().back();
    REQUIRE(from < &parent.raw().back());
    if (parent.is_object()) REQUIRE(parent[child.key()].raw().data() == child.raw().data());
    REQUIRE(text::is_utf8(child.text()));
    check_nesting(child);
    ++children;
  }
  REQUIRE(children == parent.size());
}

}  // namespace

void fuzz_json(std::string_view input) {
  if (const auto document = json::Document::parse(input)) {
    REQUIRE(document->root().raw() == text::trim(input));
    check_nesting(document->root());
    const std::string canonical = json::canonical(document->root());
    REQUIRE(json::canonical(json::Document::parse(canonical).value().root()) == canonical);
  }
  if (text::is_utf8(input)) {
    REQUIRE(json::Document::parse(json::quote(input)).value().root().text() == input);
  }
  const std::string shown = text::printable(input);
  REQUIRE(text::is_utf8(shown) && shown.find_first_of("\x1b\r\n") == std::string::npos);
  if (const auto decoded = text::decode_file(input, "file")) REQUIRE(text::is_utf8(*decoded));
  REQUIRE(from_base64(to_base64(input)) == input);
  if (const auto bytes = from_base64(input)) REQUIRE(bytes->size() <= input.size());
  if (const auto time = parse_time(input)) {
    // An offset can move a time out of the years that have four digits.
    REQUIRE(parse_time(format_time(*time)).value_or(*time) == *time);
  }
}

}  // namespace seamline::fuzz
