#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "memory/entry.h"

namespace seamline::memory {

// What a text is searched by.
struct Term {
  // A `word` is a stem or one Chinese character, and a `pair` is two such characters. A `topic`
  // stands for any of a list of words, in either language.
  enum class Kind : std::uint8_t { word, pair, topic };

  Kind kind = Kind::word;
  std::string text;
  std::string shown;  // As the text first has it.
  std::uint32_t count = 1;
};

// Each once, in order, without the words that every text has.
std::vector<Term> terms_of(std::string_view text);

// The key and the value, as one text.
std::string text_of(const Entry& entry);

}  // namespace seamline::memory
