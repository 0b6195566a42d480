#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "memory/entry.h"

namespace seamline::memory {

// What a text is searched by.
struct Term {
  // A `word` is a stem without accents, one Chinese character or two letters of Thai. A `pair` is
  // two Chinese characters, or a word's closer spelling. A `topic` stands for any of a list of
  // words.
  enum class Kind : std::uint8_t { word, pair, topic };

  Kind kind = Kind::word;
  std::string text;
  std::string shown;  // As the text first has it.
  std::uint32_t count = 1;
};

// Each once, in order, without the words that every text has.
std::vector<Term> terms_of(std::string_view text);

using Vocabulary = std::set<std::string>;
// Its terms that are words.
Vocabulary vocabulary_of(std::string_view text);
std::size_t count_shared(const Vocabulary& few, const Vocabulary& many);

// The key and the value, as one text.
std::string text_of(const Entry& entry);

}  // namespace seamline::memory
