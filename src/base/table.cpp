#include "base/table.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/text.h"

namespace seamline::text {
namespace {

using Widths = std::vector<std::size_t>;

constexpr std::size_t kGap = 2;
constexpr std::size_t kNarrowestProse = 16;
// Words up to this width, such as ids, stay whole so that they can be copied.
constexpr std::size_t kWidestWholeWord = 28;

// The longest start of `line` that fits, in bytes, ending between words if it can.
std::size_t find_break(std::string_view line, std::size_t width) {
  std::size_t between_words = 0;
  bool after_wide = false;
  for (std::size_t offset = 0, used = 0; offset < line.size();) {
    const std::size_t begin = offset;
    const char32_t character = next_char(line, offset);
    const std::size_t columns = display_width(line.substr(begin, offset - begin));
    if (character == ' ' || is_han(character) || (after_wide && columns == 1)) {
      between_words = begin;
    }
    after_wide = columns == 2;
    used += columns;
    if (used > width && begin > 0) return between_words > 0 ? between_words : begin;
  }
  return line.size();
}

std::size_t narrowest_for(std::string_view cell) {
  std::size_t width = kNarrowestProse;
  for (const std::string_view word : split(cell, ' ')) {
    if (word.size() <= kWidestWholeWord) width = std::max(width, display_width(word));
  }
  return std::min(width, display_width(cell));
}

std::size_t total(const Widths& widths) {
  return std::reduce(widths.begin(), widths.end()) + (kGap * (widths.size() - 1));
}

// Hands out the room one column at a time, so that short cells are whole before long ones grow.
void widen(Widths& widths, const Widths& wanted, std::size_t max_width) {
  while (total(widths) < max_width && widths != wanted) {
    std::size_t next = widths.size();
    for (std::size_t column = 0; column < widths.size(); ++column) {
      if (widths[column] == wanted[column]) continue;
      if (next == widths.size() || widths[column] < widths[next]) next = column;
    }
    ++widths[next];
  }
}

std::string render_row(const std::vector<std::string>& cells, const Widths& widths) {
  std::vector<std::vector<std::string>> wrapped;
  std::size_t height = 0;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    height = std::max(height, wrapped.emplace_back(wrap(cells[column], widths[column])).size());
  }
  std::string out;
  for (std::size_t line = 0; line < height; ++line) {
    std::size_t padding = 0;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const std::string piece = line < wrapped[column].size() ? wrapped[column][line] : "";
      if (!piece.empty()) out.append(std::exchange(padding, 0), ' ').append(piece);
      padding += widths[column] + kGap - display_width(piece);
    }
    out += '\n';
  }
  return out;
}

}  // namespace

std::vector<std::string> wrap(std::string_view line, std::size_t width) {
  std::vector<std::string> lines;
  while (!line.empty()) {
    const std::size_t end = find_break(line, width);
    lines.emplace_back(trim(line.substr(0, end)));
    line = trim(line.substr(end));
  }
  return lines;
}

Table::Table(std::vector<std::string> headings) : headings_(std::move(headings)) {
  if (headings_.empty()) throw std::invalid_argument("a table needs a column");
}

void Table::add_row(std::vector<std::string> cells) {
  if (cells.size() != headings_.size()) {
    throw std::invalid_argument("a table's row needs one cell for each heading");
  }
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::render(std::size_t max_width) const {
  Widths widths;
  for (const std::string& heading : headings_) widths.push_back(display_width(heading));
  const bool has_headings = std::ranges::max(widths) > 0;
  Widths wanted = widths;
  for (const Row& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], narrowest_for(row[column]));
      wanted[column] = std::max(wanted[column], display_width(row[column]));
    }
  }
  if (has_headings && total(widths) > max_width) return render_blocks(max_width);
  widen(widths, wanted, max_width);

  std::string out = render_row(headings_, widths);
  for (const Row& row : rows_) out += render_row(row, widths);
  return out;
}

std::string Table::render_blocks(std::size_t max_width) const {
  std::size_t label = 0;
  for (const std::string& heading : headings_) label = std::max(label, display_width(heading));
  const Widths widths{label, std::max(max_width, label + kGap + 2) - label - kGap};
  std::string out;
  for (const Row& row : rows_) {
    if (!out.empty()) out += '\n';
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (!row[column].empty()) out += render_row({headings_[column], row[column]}, widths);
    }
  }
  return out;
}

}  // namespace seamline::text
