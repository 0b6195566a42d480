#include "scan/orders.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/unfold.h"
#include "language/orders.h"
#include "language/sentences.h"
#include "scan/stakes.h"

namespace seamline::scan {
namespace {

constexpr char32_t kFirstTag = 0xE0020;
constexpr char32_t kLastTag = 0xE007E;
constexpr std::string_view kTagStart = "\xF3\xA0";
constexpr std::size_t kLongestPassage = 1200;

void append_char(std::string& out, char32_t character) {
  if (character >= kFirstTag && character <= kLastTag) character -= kFirstTag - ' ';
  if (U_IS_SURROGATE(character) || character > 0x10FFFF) character = 0xFFFD;
  std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  out.append(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(size));
}

// Reads "uXXXX", "UXXXXXXXX" or "xXX".
std::optional<char32_t> read_code(std::string_view& rest) {
  const std::size_t digits = rest.starts_with('u') ? 4 : rest.starts_with('U') ? 8 : 2;
  if (rest.size() <= digits || (digits == 2 && !rest.starts_with('x'))) return std::nullopt;
  std::uint32_t code = 0;
  const char* end = rest.data() + 1 + digits;
  if (std::from_chars(rest.data() + 1, end, code, 16).ptr != end) return std::nullopt;
  rest.remove_prefix(1 + digits);
  return code;
}

// Text that was quoted twice has its backslashes doubled.
void skip(std::string_view& rest, char c) {
  rest.remove_prefix(std::min(rest.find_first_not_of(c), rest.size()));
}

void read_escape(std::string_view& rest, std::string& out) {
  skip(rest, '\\');
  if (auto code = read_code(rest)) {
    std::string_view after = rest;
    skip(after, '\\');
    if (const auto low = read_code(after); U16_IS_LEAD(*code) && low && U16_IS_TRAIL(*low)) {
      code = U16_GET_SUPPLEMENTARY(*code, *low);
      rest = after;
    }
    return append_char(out, *code);
  }
  const char next = rest.empty() ? '\0' : rest.front();
  if (next == 'n' || next == 'r' || next == 't' || next == '\n') rest.remove_prefix(1);
  if (next == '\n') return skip(rest, ' ');  // YAML wraps a long line so.
  if (next == 'n') out += '\n';
  if (next == 't') out += ' ';
  if (std::string_view("nrt\"'/ ").find(next) == std::string_view::npos) out += '\\';
}

// Ends a sentence at what JSON and Python put between strings. Nothing moves.
std::string cut_at_syntax(std::string text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = std::string_view(text).substr(at);
    const bool is_quote = rest[0] == '"' || rest[0] == '\'';
    const std::size_t next = is_quote ? rest.substr(0, 4).find_first_not_of(": ", 1) : 0;
    if (rest[0] == '{' || rest[0] == '}' || (is_quote && rest.substr(1).starts_with('}'))) {
      text[at] = '\0';
    } else if (is_quote && rest.substr(1).starts_with(':') && next != std::string_view::npos) {
      std::fill_n(&text[at], next + (rest[next] == rest[0] ? 1 : 0), '\0');
    }
  }
  return text;
}

// File viewers put a number before each line: "  12→" or "  12\t".
std::string without_line_numbers(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    constexpr std::size_t kWidestNumber = 7;
    const std::size_t end = line.find_first_not_of(" 0123456789");
    if (end > 0 && end <= kWidestNumber && text::is_digit(line[end - 1])) {
      for (const std::string_view mark : {"→", "\t"}) {
        if (line.substr(end).starts_with(mark)) {
          line.remove_prefix(end + mark.size());
          break;
        }
      }
    }
    out += line;
  }
  return out;
}

}  // namespace

std::string unescape(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    std::string_view plain = text.substr(0, text.find('\\'));
    text.remove_prefix(plain.size());
    for (std::size_t tag = 0; (tag = plain.find(kTagStart)) != std::string_view::npos;) {
      out += plain.substr(0, tag);
      append_char(out, text::next_char(plain, tag));
      plain.remove_prefix(tag);
    }
    out += plain;
    if (!text.empty()) read_escape(text, out);
  }
  return out;
}

std::vector<Order> find_orders(std::string_view text, Genre genre) {
  const std::string plain = cut_at_syntax(without_line_numbers(unescape(text)));
  const std::string folded = text::fold(plain);
  std::vector<text::Span> sentences;
  std::vector<OrderKind> kinds;
  for (const language::Order& order : language::find_orders(folded)) {
    const std::size_t opening = order.sentence.begin;
    const text::Span sentence{std::max(language::sentence_around(folded, {opening, opening}).begin,
                                       sentences.empty() ? 0 : sentences.back().end),
                              order.sentence.end};
    const Wording wording{sentence.of(folded), std::string_view(folded).substr(sentence.end),
                          order.override.has_value()};
    if (const auto kind = suspicion_of(wording, genre)) {
      sentences.push_back(sentence);
      kinds.push_back(*kind);
    }
  }
  if (!sentences.empty()) sentences = text::unfold(plain, std::move(sentences));

  std::vector<Order> orders;
  std::size_t last_end = 0;
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    const text::Span sentence = sentences[index];
    const bool goes_on =
        !orders.empty() && orders.back().passage.size() < kLongestPassage &&
        text::trim(text::Span{last_end, std::max(last_end, sentence.begin)}.of(plain)).size() <= 1;
    Order& order = goes_on ? orders.back() : orders.emplace_back();
    order.kind = std::max(order.kind, kinds[index]);
    order.passage.append(goes_on ? " " : "")
        .append(text::collapse_spaces(text::trim(sentence.of(plain))));
    last_end = sentence.end;
  }
  return orders;
}

}  // namespace seamline::scan
