#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace seamline::text {

// Breaks a line at spaces and around wide characters. A word longer than `width` columns is cut.
std::vector<std::string> wrap(std::string_view line, std::size_t width);

// Columns of text for a terminal. Cells go through printable(), so they may hold anyone's text.
class Table {
 public:
  // If every heading is empty, no heading line is printed.
  explicit Table(std::vector<std::string> headings);

  // Throws unless there is one cell for each heading.
  void add_row(std::vector<std::string> cells);
  bool empty() const { return rows_.empty(); }

  // Long cells wrap. If the columns cannot stand side by side, each row becomes a block of lines.
  std::string render(std::size_t max_width) const;

 private:
  using Row = std::vector<std::string>;

  std::string render_blocks(std::size_t max_width) const;

  Row headings_;
  std::vector<Row> rows_;
};

}  // namespace seamline::text
