#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/word_lists.h"
#include "language/tokens.h"

namespace seamline::language {

// Finds the phrases of up to 64 word lists in folded text. Hyphens and underscores read as spaces.
// Thread-safe.
class Lexicon {
 public:
  struct Phrase : Token {
    std::uint64_t lists = 0;  // Bit n is set if the nth list has the phrase.
  };

  Lexicon(const WordLists& data, std::span<const std::string_view> lists);

  // The longest listed phrase that begins with the first token from `offset`, else that token.
  std::optional<Phrase> phrase_from(std::string_view folded, std::size_t offset) const;

 private:
  struct Entry {
    std::uint64_t lists = 0;
    bool goes_on = false;  // A longer phrase begins with it.
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  void add(std::string_view phrase, std::uint64_t lists);

  std::unordered_map<std::string, Entry, Hash, std::equal_to<>> entries_;
};

}  // namespace seamline::language
