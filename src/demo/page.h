#pragma once

#include <iosfwd>
#include <string_view>

#include "base/table.h"

namespace seamline::demo {

// The demo's layout, 80 columns wide. It has colour only on a terminal, and not with NO_COLOR.
class Page {
 public:
  explicit Page(std::ostream& out);

  void title(std::string_view text);
  void heading(std::string_view text);
  void paragraph(std::string_view text);
  void table(const text::Table& table);
  // The address is never wrapped, so that it can be clicked.
  void link(std::string_view label, std::string_view url);
  void harm(std::string_view text);
  void relief(std::string_view text);

 private:
  void block(std::string_view style, std::string_view mark, std::string_view text);

  std::ostream& out_;
  bool has_colour_;
};

}  // namespace seamline::demo
