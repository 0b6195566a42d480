#include "language/tokens.h"

#include <libstemmer.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

namespace seamline::language {
namespace {

std::size_t word_end(std::string_view text, std::size_t offset) {
  std::size_t end = offset;
  while (offset < text.size()) {
    if (text::is_alnum(text[offset])) {
      end = ++offset;
      continue;
    }
    const char32_t character = text::next_char(text, offset);
    const bool is_apostrophe = character == '\'' || character == U'’';
    if (text::is_word_char(character)) {
      end = offset;
    } else if (!is_apostrophe || offset == text.size() || !text::is_alnum(text[offset])) {
      break;
    }
  }
  return end;
}

}  // namespace

std::optional<Token> token_from(std::string_view text, std::size_t offset) {
  while (offset < text.size() && text[offset] != '\n' && text::is_space(text[offset])) ++offset;
  if (offset >= text.size()) return std::nullopt;
  std::size_t end = offset;
  const char32_t first = text::next_char(text, end);
  if (text::is_word_char(first)) return Token{Token::Kind::word, {offset, word_end(text, end)}};
  const bool is_letter = first >= 0x80 && u_isUAlphabetic(static_cast<UChar32>(first)) != 0;
  return Token{is_letter ? Token::Kind::character : Token::Kind::mark, {offset, end}};
}

std::size_t count_words(std::string_view text) {
  const auto wide = static_cast<std::size_t>(std::ranges::count_if(
      text, [](char c) { return (static_cast<unsigned char>(c) & 0xF0U) == 0xE0U; }));
  return 1 + static_cast<std::size_t>(std::ranges::count_if(text, text::is_space)) + wide / 2;
}

std::string stem(std::string_view folded_word) {
  thread_local const std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)> stemmer(
      sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete);
  std::vector<sb_symbol> word(folded_word.begin(), folded_word.end());
  // "colour" is "color", and "hour" stays.
  if (const std::size_t our = folded_word.rfind("our"); our != std::string::npos && our > 2)
    word.erase(word.begin() + static_cast<std::ptrdiff_t>(our) + 1);
  const sb_symbol* stemmed =
      stemmer ? sb_stemmer_stem(stemmer.get(), word.data(), static_cast<int>(word.size()))
              : nullptr;
  if (stemmed == nullptr) throw std::bad_alloc();
  return {stemmed, stemmed + sb_stemmer_length(stemmer.get())};
}

std::string spell_out(std::string_view identifier) {
  const auto is_small = [](char c) { return text::is_letter(c) && !text::is_upper(c); };
  std::string spaced;
  for (std::size_t index = 0; index < identifier.size(); ++index) {
    const char c = identifier[index];
    const char before = index > 0 ? identifier[index - 1] : ' ';
    // In "DNSRecord", but not in "IDs".
    const bool ends_acronym = index + 2 < identifier.size() && is_small(identifier[index + 1]) &&
                              is_small(identifier[index + 2]);
    if (text::is_upper(c) && text::is_alnum(before) && (!text::is_upper(before) || ends_acronym))
      spaced += ' ';
    spaced += text::is_ascii(c) && !text::is_alnum(c) ? ' ' : c;
  }
  return text::fold(spaced);
}

}  // namespace seamline::language
