#include <algorithm>

#include "base/text.h"
#include "tools/structure.h"

namespace seamline::tools {
namespace {

std::vector<std::string> take_row(std::string_view& rest, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  std::size_t index = 0;
  for (; index < rest.size() && (quoted || rest[index] != '\n'); ++index) {
    const char c = rest[index];
    if (quoted && rest.substr(index).starts_with("\"\"")) {
      cells.back() += rest[++index];
    } else if (c == '"' && (quoted || cells.back().empty())) {
      quoted = !quoted;
    } else if (c == separator && !quoted) {
      cells.emplace_back();
    } else if (c != '\r') {
      cells.back() += c;
    }
  }
  rest.remove_prefix(std::min(index + 1, rest.size()));
  return cells;
}

// "Dear Ann, hello" has a space after its comma, and a heading doesn't.
bool is_heading(std::string_view cell) {
  const auto words = text::split(cell, ' ');
  return words.size() <= 3 && std::ranges::all_of(words, is_identifier);
}

}  // namespace

std::optional<Leaves> parse_csv(std::string_view text) {
  const char separator = text::contains(text.substr(0, text.find('\n')), "\t") ? '\t' : ',';
  const std::vector<std::string> headings = take_row(text, separator);
  if (text.empty() || headings.size() < 2 || !std::ranges::all_of(headings, is_heading)) {
    return std::nullopt;
  }
  Leaves leaves;
  for (std::size_t row = 1; !text.empty(); ++row) {
    const std::vector<std::string> cells = take_row(text, separator);
    if (cells.size() != headings.size()) return std::nullopt;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string_view cell = text::trim(cells[column]);
      if (!cell.empty()) leaves.push_back({headings[column], std::string(cell), row});
    }
  }
  return leaves;
}

}  // namespace seamline::tools
