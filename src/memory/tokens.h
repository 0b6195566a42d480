#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text.h"
#include "base/word_lists.h"

// The tokens of memories and queries: those of language/, joined into compounds and given one
// spelling. All of it is thread-safe.
namespace seamline::memory {

struct Token {
  // `han` is one character of a script without spaces. `pause` is a comma, colon or dash, and
  // `stop` ends a sentence.
  enum class Kind : std::uint8_t { word, han, pause, stop };

  Kind kind = Kind::word;
  std::string text;  // Folded.
  text::Span span;   // In the text as it was written.

  bool is_mark() const { return kind == Kind::pause || kind == Kind::stop; }
  bool is_clitic() const { return text.starts_with('\''); }
};
using Tokens = std::span<const Token>;

// "23:00", "a.m" and "don't" are one word each; "user's" and "11pm" are two.
std::vector<Token> tokens_of(std::string_view text);

// The signs that belong to a word of `text`, as in "-18", "£500", "500 €", "5%" and "O-".
std::string signs_of(std::string_view text, text::Span word);
bool is_capitalised(std::string_view text, const Token& token);

// "sleep" for "slept", and any regular word as it is.
std::string_view base_form(std::string_view folded_word);

// The lists in words/.
const WordLists& word_lists();

// The phrases of some lists, to be found among tokens.
class Lexicon {
 public:
  struct Found {
    std::size_t size = 0;   // In tokens; 0 if no phrase is there.
    std::string_view list;  // Where two lists have the phrase, the one that was named first.
  };

  explicit Lexicon(std::vector<std::string> lists);

  // The longest phrase with which `tokens` begin, or end.
  Found at_start(Tokens tokens) const;
  Found at_end(Tokens tokens) const;
  bool occurs_in(Tokens tokens) const;

 private:
  struct Phrase {
    std::vector<Token> tokens;
    std::size_t list = 0;
  };

  std::vector<std::string> lists_;
  std::unordered_map<std::string, std::vector<Phrase>> by_first_token_;
};

// "topic sleep", "topic food" and so on, for the list of names "topic".
std::vector<std::string> lists_of_kind(std::string_view kind);

}  // namespace seamline::memory
