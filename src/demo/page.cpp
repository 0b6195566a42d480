#include "demo/page.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "base/text.h"

namespace seamline::demo {
namespace {

constexpr std::size_t kWidth = 80;
constexpr std::string_view kIndent = "  ";
constexpr std::string_view kBold = "\033[1m";
constexpr std::string_view kRed = "\033[1;31m";
constexpr std::string_view kGreen = "\033[1;32m";
constexpr std::string_view kPlain = "\033[0m";

}  // namespace

Page::Page(std::ostream& out)
    : out_(out),
      has_colour_(&out == &std::cout && isatty(STDOUT_FILENO) != 0 &&
                  std::getenv("NO_COLOR") == nullptr) {}

void Page::block(std::string_view style, std::string_view mark, std::string_view text) {
  const bool styled = has_colour_ && !style.empty();
  const std::string margin(text::display_width(mark), ' ');
  for (const std::string& line : text::wrap(text, kWidth - margin.size())) {
    out_ << (styled ? style : "") << std::exchange(mark, margin) << line << (styled ? kPlain : "")
         << '\n';
  }
}

void Page::title(std::string_view text) {
  out_ << '\n';
  block(kBold, {}, text);
  for (std::size_t column = 0; column < kWidth; ++column) out_ << "─";
  out_ << '\n';
}

void Page::heading(std::string_view text) {
  block(kBold, "▸ ", text);
  out_ << '\n';
}

void Page::paragraph(std::string_view text) {
  block({}, {}, text);
  out_ << '\n';
}

void Page::table(const text::Table& table) {
  const std::string rendered = table.render(kWidth - kIndent.size());
  for (const std::string_view line : text::split(rendered, '\n')) {
    if (!line.empty()) out_ << kIndent << line << '\n';
  }
  out_ << '\n';
}

void Page::link(std::string_view label, std::string_view url) {
  block(kBold, kIndent, label);
  out_ << kIndent << url << "\n\n";
}

void Page::harm(std::string_view text) {
  block(kRed, "  ✗ ", text);
  out_ << '\n';
}

void Page::relief(std::string_view text) {
  block(kGreen, "  ✓ ", text);
  out_ << '\n';
}

}  // namespace seamline::demo
