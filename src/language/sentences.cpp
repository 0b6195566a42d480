#include "language/sentences.h"

#include <algorithm>
#include <utility>

#include "language/word_data.h"

namespace seamline::language {
namespace {

constexpr std::size_t kMaxSentenceReach = 300;
// Text is wrapped at more columns than this, so a shorter line was ended on purpose.
constexpr std::size_t kShortestWrappedLine = 50;

bool is_wrapped_at(std::string_view text, std::size_t line_break) {
  if (line_break < kShortestWrappedLine ||
      text::contains(text.substr(line_break - kShortestWrappedLine, kShortestWrappedLine), "\n")) {
    return false;
  }
  const std::string_view next = text.substr(line_break + 1, 16);
  const std::size_t first = next.find_first_not_of(' ');
  return first != std::string_view::npos && (text::is_letter(next[first]) || next[first] == '\'');
}

// As in "Dr. Smith" and "6 a.m. on weekdays".
bool ends_abbreviation(std::string_view text, std::size_t stop) {
  constexpr std::size_t kLongest = 7;
  std::size_t begin = stop;
  while (begin > 0 && stop - begin <= kLongest &&
         (text::is_alnum(text[begin - 1]) || text[begin - 1] == '.')) {
    --begin;
  }
  const std::string word = text::lower(text.substr(begin, stop - begin));
  const bool goes_on =
      stop + 2 < text.size() && text::is_alnum(text[stop + 2]) && !text::is_upper(text[stop + 2]);
  return (word.size() == 3 && word[1] == '.' && goes_on) || word_data().has("abbreviation", word);
}

// A quotation or a bracket may close after the stop.
bool is_gap(std::string_view rest) {
  if (!rest.empty() && text::contains("\"')", rest.substr(0, 1))) {
    return rest.size() == 1 || !text::is_alnum(rest[1]);
  }
  return rest.empty() || text::is_space(rest[0]) || !text::is_ascii(rest[0]);
}

std::size_t after_char(std::string_view text, std::size_t offset) {
  text::next_char(text, offset);
  return offset;
}

}  // namespace

bool ends_sentence(std::string_view text, std::size_t offset) {
  const std::string_view rest = text.substr(offset);
  switch (rest.front()) {
    case '.':
      return is_gap(rest.substr(1)) && !ends_abbreviation(text, offset);
    case '!':
    case '?':
      return is_gap(rest.substr(1));
    case '\n':
      return !is_wrapped_at(text, offset);
    case '<':
      return rest.starts_with("</p>") || rest.starts_with("</div") || rest.starts_with("</li") ||
             rest.starts_with("</h") || rest.starts_with("</t") || rest.starts_with("<br");
    case '\xe3':
    case '\xef':
      return rest.starts_with("。") || rest.starts_with("！") || rest.starts_with("？");
    default:
      return rest.front() == '\0';
  }
}

std::vector<text::Span> sentences_of(std::string_view text) {
  std::vector<text::Span> sentences;
  std::size_t begin = 0;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (!ends_sentence(text, offset)) continue;
    std::size_t end = after_char(text, offset);
    if (end < text.size() && text[end] == ' ') ++end;
    sentences.push_back({std::exchange(begin, end), end});
  }
  if (begin < text.size()) sentences.push_back({begin, text.size()});
  return sentences;
}

text::Span sentence_around(std::string_view text, text::Span span) {
  auto [begin, end] = span;
  const std::size_t first = begin - std::min(begin, kMaxSentenceReach);
  const std::size_t last = std::min(text.size(), end + kMaxSentenceReach);
  while (begin > first && !ends_sentence(text, begin - 1)) --begin;
  while (end < last && !ends_sentence(text, end)) ++end;
  while (begin < span.begin && (text::is_inside_char(text, begin) || text::is_space(text[begin])))
    ++begin;
  if (end < last && text[end] > ' ' && text[end] != '<') ++end;
  if (end < last && !text::is_ascii(text[end]) && ends_sentence(text, end)) ++end;
  while (text::is_inside_char(text, end)) ++end;
  return {begin, end};
}

}  // namespace seamline::language
