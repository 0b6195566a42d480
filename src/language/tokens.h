#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"

// The tokenizer. It works on any UTF-8, folded or not, and each call is linear in what it reads.
namespace seamline::language {

struct Token {
  // A `word` is a run of letters and digits, with any apostrophes inside it. A `character` is one
  // letter of a script without spaces. A `mark` is a line break, or any other sign but a space.
  enum class Kind : std::uint8_t { word, character, mark };

  Kind kind = Kind::word;
  text::Span span;
};

// The first token that begins at or after `offset`.
std::optional<Token> token_from(std::string_view text, std::size_t offset);

// Words as spaces part them. Two characters of a script without spaces count as one.
std::size_t count_words(std::string_view text);

// One spelling for the regular forms of an English word, such as "sleeps" and "sleeping".
std::string stem(std::string_view folded_word);

// An identifier as folded words: "getUserID" and "get_user-id" both give "get user id".
std::string spell_out(std::string_view identifier);

}  // namespace seamline::language
