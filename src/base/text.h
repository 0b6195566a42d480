#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// All text is UTF-8, and all offsets are in bytes.
namespace seamline::text {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
  bool operator==(const Span&) const = default;
};

constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
constexpr bool is_letter(char c) {
  return is_upper(c) || (c >= 'a' && c <= 'z');
}
constexpr bool is_alnum(char c) {
  return is_letter(c) || is_digit(c);
}
// Whether the byte at `offset` continues a character of UTF-8.
constexpr bool is_inside_char(std::string_view text, std::size_t offset) {
  return offset < text.size() && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80U;
}

constexpr bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}
constexpr char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

bool is_utf8(std::string_view bytes);
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
// Unlike string_view::find, this is linear in the worst case.
std::size_t find(std::string_view text, std::string_view part, std::size_t from = 0);
bool equal_ignoring_case(std::string_view left, std::string_view right);

// These four know ASCII only, so they can never make two different letters equal.
std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string without_spaces(std::string_view text);
std::string collapse_spaces(std::string_view text);

constexpr std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text;
}

std::vector<std::string_view> split(std::string_view text, char separator);
std::optional<std::int64_t> parse_integer(std::string_view text);

// NFKC_Casefold: one spelling for width, case and compatibility forms, without invisible
// characters. Use it to raise suspicion or to find a conflict, never to grant trust.
std::string fold(std::string_view text);

// Decode one character and move `offset` past it. A malformed byte reads as U+FFFD.
char32_t next_char(std::string_view text, std::size_t& offset);
char32_t previous_char(std::string_view text, std::size_t& offset);

bool is_invisible(char32_t character);
bool is_han(char32_t character);
// A letter, digit or mark of a script that puts spaces between its words.
bool is_word_char(char32_t character);
// Whether no word runs across `offset`. Between Chinese characters there is always a boundary.
bool is_word_boundary(std::string_view text, std::size_t offset);

// At most `max_chars` characters, the last of them "…" if the text was cut.
std::string shorten(std::string_view text, std::size_t max_chars);
// One line that is safe to print: control and invisible characters are spelled out.
std::string printable(std::string_view text);
// How many terminal columns the text takes.
std::size_t display_width(std::string_view text);

}  // namespace seamline::text
