#include "config/toml.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/text_file.h"

namespace seamline::config {
namespace {

void add_lines(const toml::node& node, std::set<std::size_t>& lines) {
  const toml::table* table = node.as_table();
  const std::size_t first = node.source().begin.line;
  const std::size_t last = table != nullptr && !table->is_inline() ? first : node.source().end.line;
  for (std::size_t line = first; line > 0 && line <= last; ++line) lines.insert(line);
  if (table != nullptr) {
    for (const auto& [key, child] : *table) add_lines(child, lines);
  } else if (const toml::array* list = node.as_array()) {
    for (const toml::node& element : *list) add_lines(element, lines);
  }
}

char32_t character_at(std::string_view line, std::size_t column) {
  std::size_t offset = 0;
  for (; column > 1 && offset < line.size(); --column) text::next_char(line, offset);
  return offset < line.size() ? text::next_char(line, offset) : U'\n';
}

// The usual reasons why a line that looks right isn't TOML.
std::string_view likely_cause(std::string_view line, std::size_t column) {
  const char32_t character = character_at(line, column);
  if (text::contains(line, "\r")) return "lines end with CR alone; save the file with LF or CRLF";
  if (std::u32string_view(U"“”‘’„").find(character) != std::u32string_view::npos) {
    return "this is a curly quote; type a straight one (\")";
  }
  if (character == 0xa0 || character == 0x3000 || text::is_invisible(character)) {
    return "this is a no-break, wide or invisible space; delete it, or type a plain one";
  }
  if (character >= 0xff01 && character <= 0xff5e) {
    return "this is full-width punctuation; type the ASCII character";
  }
  const std::string_view start = text::trim(line);
  if (start.starts_with(';') || start.starts_with("//")) return "a comment starts with #";
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return character == ':' ? "write key = value" : "";
  const std::string_view value = text::trim(line.substr(equals + 1));
  if (!value.empty() && value.find_first_of("\"'[{") != 0) {
    return "text, durations and sizes go in quotes; true and false are in lower case";
  }
  return "";
}

std::string explain(const toml::parse_error& error, std::string_view source,
                    std::string_view name) {
  const toml::source_position at = error.source().begin;
  const auto lines = text::split(source, '\n');
  const std::string_view cause =
      at.line >= 1 && at.line <= lines.size() ? likely_cause(lines[at.line - 1], at.column) : "";
  const std::string said = text::printable(error.description());
  return fmt::format("{}:{}:{}: {}", name, at.line, at.column,
                     cause.empty() ? said : fmt::format("{} ({})", cause, said));
}

std::string escape_line(std::string_view line) {
  std::string escaped;
  for (std::size_t offset = 0; offset < line.size();) {
    const std::size_t begin = offset;
    const char32_t character = text::next_char(line, offset);
    const std::string_view bytes = line.substr(begin, offset - begin);
    const auto code = static_cast<std::uint32_t>(character);
    if (character == '"' || character == '\\') {
      escaped.append("\\").append(bytes);
    } else if (text::printable(bytes) != bytes || (character == ' ' && offset == line.size())) {
      escaped += code > 0xffff ? fmt::format("\\U{:08X}", code) : fmt::format("\\u{:04X}", code);
    } else {
      escaped += bytes;
    }
  }
  return escaped;
}

}  // namespace

std::set<std::size_t> lines_of(const toml::node& node) {
  std::set<std::size_t> lines;
  add_lines(node, lines);
  return lines;
}

Result<toml::table> parse_toml(std::string_view bytes, std::string_view name) {
  const auto source = text::decode_file(bytes, name);
  if (!source) return fail(source.error());
  try {
    return toml::parse(*source);
  } catch (const toml::parse_error& error) {
    return fail(ErrorKind::invalid, explain(error, *source, name));
  }
}

std::string toml_string(std::string_view text) {
  if (!text::contains(text, "\n")) return '"' + escape_line(text) + '"';
  std::string quoted = R"(""")";
  for (const std::string_view line : text::split(text, '\n')) quoted += '\n' + escape_line(line);
  return quoted + R"(""")";
}

std::string toml_key(std::string_view key) {
  const auto is_bare = [](char c) { return text::is_alnum(c) || c == '_' || c == '-'; };
  if (!key.empty() && std::ranges::all_of(key, is_bare)) return std::string(key);
  return '"' + escape_line(key) + '"';
}

}  // namespace seamline::config
