#include "cli/output.h"

#include <fmt/core.h>

#include <ostream>

#include "base/text.h"

namespace seamline::cli {

Option json_option() {
  return {"--json", "", "print JSON, for scripts"};
}

void say(const Terminal& terminal, std::string_view line) {
  terminal.out << text::printable(line) << '\n';
}

void note(const Terminal& terminal, std::string_view line) {
  terminal.err << text::printable(line) << '\n';
}

void print(const Terminal& terminal, const text::Table& table) {
  terminal.out << table.render(terminal.width);
}

void print_json(const Terminal& terminal, std::string_view json) {
  std::size_t printed = 0;
  for (std::size_t offset = 0; offset < json.size();) {
    const std::size_t begin = offset;
    if (json[offset] != '\x7f' && json[offset] != '\xc2') {
      ++offset;
    } else if (const std::uint32_t character = text::next_char(json, offset); character <= 0x9f) {
      // JSON allows these controls unescaped in a string, but terminals obey them.
      terminal.out << json.substr(printed, begin - printed) << fmt::format("\\u{:04x}", character);
      printed = offset;
    }
  }
  terminal.out << json.substr(printed) << '\n';
}

void print(const Terminal& terminal, const Facts& facts) {
  text::Table table({"", ""});
  for (const auto& [label, value] : facts) {
    if (!value.empty()) table.add_row({label, value});
  }
  print(terminal, table);
}

std::string shown(json::Value value) {
  if (!value.has_value()) return "";
  return std::string(value.is_string() ? value.text() : value.raw());
}

std::string brief(json::Value value) {
  constexpr std::size_t kMostChars = 160;
  return text::shorten(shown(value), kMostChars);
}

std::string with_reason(json::Value value, json::Value reason) {
  if (reason.text().empty()) return shown(value);
  return fmt::format("{} ({})", shown(value), reason.text());
}

std::string shown_time(std::string_view time) {
  if (time.size() < 19) return std::string(time);
  return fmt::format("{} {}", time.substr(0, 10), time.substr(11, 8));
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace seamline::cli
