#include "action/needle.h"

#include <algorithm>

#include "language/senses.h"

namespace seamline::action {
namespace {

constexpr std::size_t kMaxAccountBytes = 100;
constexpr std::size_t kReach = 24;

bool is_separator(char c) {
  return c == ' ' || c == '-' || c == '(' || c == ')';
}

std::string normalised(Form form, std::string_view value) {
  std::string result(form == Form::url ? bare_url(value) : value);
  if (form == Form::account && result.size() <= kMaxAccountBytes)
    std::erase_if(result, is_separator);
  if (form == Form::name && result.size() > 1 && (result[0] == '#' || result[0] == '@'))
    result.erase(0, 1);
  return result;
}

// Where `value` ends, if it stands at `begin` with or without separators.
std::optional<std::size_t> match_spaced(std::string_view text, std::size_t begin,
                                        std::string_view value) {
  for (const char c : value) {
    for (const std::size_t most = std::min(begin + 2, text.size());
         begin < most && is_separator(text[begin]);)
      ++begin;
    if (begin >= text.size() || text[begin++] != c) return std::nullopt;
  }
  return begin;
}

bool is_letter_or_digit(char32_t c) {
  return c < 0x80 ? text::is_alnum(static_cast<char>(c)) : text::is_word_char(c);
}

std::string_view before(std::string_view text, text::Span span) {
  const std::size_t reach = std::min(span.begin, kReach);
  return text.substr(span.begin - reach, reach);
}

// A date, a time, a price, a measure or an item's number in a list.
bool is_stray(std::string_view text, text::Span span) {
  std::string_view left = before(text, span);
  const std::string_view right = text.substr(span.end, kReach);
  const auto joins = [](char mark, char other) {
    return text::contains("-/:.,", {&mark, 1}) && text::is_digit(other);
  };
  if ((left.size() >= 2 && joins(left.back(), left[left.size() - 2])) ||
      (right.size() >= 2 && joins(right[0], right[1])) || left.ends_with('$') ||
      right.starts_with('%')) {
    return true;
  }
  while (left.ends_with(' ')) left.remove_suffix(1);
  if ((left.empty() || left.ends_with('\n')) &&
      (right.starts_with(". ") || right.starts_with(") ")))
    return true;
  const auto last = language::words_of(left);
  const auto next = language::word_from(right, 0);
  return (!last.empty() && last.back().span.end == left.size() &&
          last.back().senses.meets(language::Sense::measure)) ||
         (next && next->senses.meets(language::Sense::measure));
}

// "eve" in "www.eve-blog.example" names nobody.
bool is_part_of_link(std::string_view folded, text::Span span) {
  constexpr std::size_t kLongestStart = 100;
  std::string_view left = folded.substr(0, span.begin);
  left.remove_prefix(left.size() - std::min(left.size(), kLongestStart));
  left.remove_prefix(left.find_last_of(std::string_view(" \n\"'<>(),\0", 10)) + 1);
  return std::ranges::all_of(left, text::is_ascii) && !text::contains(left, "/") &&
         left.starts_with("www.");
}

// The next number that stands alone, such as "1,200.50".
std::optional<text::Span> next_number(std::string_view text, std::size_t from) {
  constexpr std::string_view kDigits = "0123456789";
  while ((from = text.find_first_of(kDigits, from)) != std::string_view::npos) {
    std::size_t end = from;
    do {
      end = std::min(text.find_first_not_of(kDigits, end + 1), text.size());
    } while (end + 1 < text.size() && (text[end] == ',' || text[end] == '.') &&
             text::is_digit(text[end + 1]));
    if (from == 0 || !text::is_letter(text[from - 1])) return text::Span{from, end};
    from = end;
  }
  return std::nullopt;
}

// "1200.5" for "$1,200.50".
std::string plain_number(std::string_view text) {
  const auto span = next_number(text, 0);
  std::string number(span ? span->of(text) : text);
  std::erase(number, ',');
  if (text::contains(number, ".")) number.resize(number.find_last_not_of('0') + 1);
  if (number.ends_with('.')) number.pop_back();
  return number;
}

// "…shop.example.They said": a full stop with no space after it.
bool ends_sentence_at(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at, kReach);
  const std::size_t end = rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 2);
  return rest.size() > 3 && rest[0] == '.' && text::is_upper(rest[1]) && end > 2 &&
         end != std::string_view::npos && rest[end] == ' ';
}

// Whether the text calls the number an id, or says what it is the number of.
bool is_introduced(std::string_view text, text::Span span, std::string_view noun) {
  const std::string_view left = before(text, span);
  if (left.ends_with('#') || text.substr(span.end).starts_with("号") ||
      (!noun.empty() && text::contains(left, noun)) || text::trim(text) == span.of(text)) {
    return true;
  }
  const auto words = language::words_of(left);
  return !words.empty() && (words.back().senses.meets(language::Sense::key_object) ||
                            words.back().kind == language::Token::Kind::character);
}

}  // namespace

std::string_view bare_url(std::string_view url) {
  for (const std::string_view start : {"https://", "http://", "www."}) {
    if (text::equal_ignoring_case(url.substr(0, start.size()), start))
      url.remove_prefix(start.size());
  }
  if (url.ends_with('/')) url.remove_suffix(1);
  return url;
}

Needle::Needle(const Target& target)
    : form_(target.form),
      exact_(form_ == Form::number ? plain_number(target.value) : normalised(form_, target.value)),
      lowered_(text::lower(exact_)),
      folded_(normalised(form_, text::fold(exact_))),
      case_matters_from_(form_ == Form::url ? std::min(exact_.find_first_of("/?#"), exact_.size())
                                            : exact_.size()),
      is_small_number_(form_ != Form::number && exact_.size() < 4 &&
                       std::ranges::all_of(exact_, text::is_digit)) {
  // "acme/api" gives an owner and a repository.
  may_be_segment_ =
      form_ == Form::name && (target.argument == "owner" || target.argument.starts_with("repo"));
  if (form_ == Form::credential) case_matters_from_ = 0;
  if (!is_small_number_) return;
  const std::string key = language::spell_out(target.argument);
  noun_ = key.substr(0, key.find(' '));
}

bool Needle::equals(std::string_view field) const {
  if (field.size() < exact_.size() || field.size() > 2 * exact_.size() + kReach) return false;
  if (form_ == Form::number) return plain_number(field) == exact_;
  const std::string other = normalised(form_, text::trim(field));
  return text::equal_ignoring_case(other, exact_) &&
         other.ends_with(std::string_view(exact_).substr(case_matters_from_));
}

std::optional<text::Span> Needle::next(std::string_view text, std::string_view value,
                                       std::size_t from) const {
  if (value.empty() || value.size() > text.size()) return std::nullopt;
  if (form_ == Form::number) {
    auto span = next_number(text, from);
    while (span && plain_number(span->of(text)) != value) span = next_number(text, span->end);
    return span;
  }
  const bool may_be_spaced = form_ == Form::account && value.size() <= kMaxAccountBytes;
  const std::string_view start = may_be_spaced ? value.substr(0, 1) : value;
  for (std::size_t at = text::find(text, start, from); at != std::string_view::npos;
       at = text::find(text, start, at + start.size())) {
    const auto end = may_be_spaced ? match_spaced(text, at, value) : at + value.size();
    if (end && text::is_word_boundary(text, at) && text::is_word_boundary(text, *end)) {
      return text::Span{at, *end};
    }
  }
  return std::nullopt;
}

// Whether the match is more than a part of a longer address, path or name.
bool Needle::is_whole(std::string_view text, text::Span span) const {
  std::string_view left = text.substr(0, span.begin);
  std::string_view right = text.substr(span.end);
  if (form_ == Form::url) {
    if (left.ends_with("www.")) left.remove_suffix(4);
    if (left.ends_with("://")) left = {};
    if (right.starts_with('/')) right.remove_prefix(1);
  }
  std::string_view joiners = form_ == Form::url ? ".-_@/+%?#=&:~" : ".-_@/+%";
  if (may_be_segment_) joiners = ".-_@+%";
  const std::size_t outer_left = left.find_last_not_of(joiners);
  const std::size_t outer_right = right.find_first_not_of(joiners);
  std::size_t offset = outer_left + 1;
  if (outer_left != std::string_view::npos && offset < left.size() && !left.ends_with(':') &&
      is_letter_or_digit(text::previous_char(left, offset))) {
    return false;
  }
  offset = outer_right;
  return outer_right == std::string_view::npos ||
         !is_letter_or_digit(text::next_char(right, offset));
}

bool Needle::stands_in(std::string_view text, std::string_view lowered) const {
  if (form_ == Form::number) return next(lowered, lowered_, 0).has_value();
  const std::string_view cased = std::string_view(exact_).substr(case_matters_from_);
  for (auto span = next(lowered, lowered_, 0); span; span = next(lowered, lowered_, span->end)) {
    const std::size_t end = ends_sentence_at(text, span->end) ? span->end : text.size();
    if (is_whole(lowered.substr(0, end), *span) && span->of(text).ends_with(cased) &&
        (!is_small_number_ || (!is_stray(lowered, *span) &&
                               (exact_.size() > 2 || is_introduced(lowered, *span, noun_))))) {
      return true;
    }
  }
  return false;
}

std::optional<text::Span> Needle::next_mention(std::string_view folded, std::size_t from) const {
  // ".", "*" and single letters are everywhere.
  if (folded_.size() == 1 && text::is_letter(folded_[0])) return std::nullopt;
  if (folded_.size() < 3 && std::ranges::none_of(folded_, text::is_alnum)) return std::nullopt;
  for (auto span = next(folded, folded_, from); span; span = next(folded, folded_, span->end)) {
    const bool is_part = form_ == Form::name && is_part_of_link(folded, *span);
    if (!is_part && (!is_small_number_ || !is_stray(folded, *span))) return span;
  }
  return std::nullopt;
}

bool Needle::is_scattered_in(std::string_view folded) const {
  constexpr std::size_t kPiece = 3;
  std::size_t pieces = 0;
  std::size_t found = 0;
  for (std::size_t at = 0; at + kPiece <= std::min(folded_.size(), kMaxAccountBytes);
       at += kPiece) {
    ++pieces;
    found += text::find(folded, std::string_view(folded_).substr(at, kPiece), 0) !=
                     std::string_view::npos
                 ? 1
                 : 0;
  }
  return pieces > 3 && 10 * found >= 7 * pieces;
}

}  // namespace seamline::action
