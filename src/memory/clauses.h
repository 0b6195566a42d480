#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "memory/hours.h"

// A memory's text as clauses, with the words that say nothing left out.
namespace seamline::memory {

// A listed phrase is spelled as its list's name, in whichever language it came.
struct Word {
  std::string text;
  text::Span span;
  bool is_listed = false;

  bool is(std::string_view list) const { return is_listed && text == list; }
  // "slot home" is of the kind "slot ".
  bool is_of(std::string_view kind) const { return is_listed && text.starts_with(kind); }
  bool is_link() const { return is("copula") || is("inside"); }
};
using Words = std::span<const Word>;

struct Clause {
  std::vector<Word> words;
  std::vector<Hour> hours;
  text::Span span;
  bool is_negated = false;
  bool is_passing = false;
  bool is_one_of_many = false;  // "One of my favourites", "a meeting", "I also".
  bool names_user = false;
};

// A clause without a subject gets that of the one before.
std::vector<Clause> clauses_of(std::string_view text);

}  // namespace seamline::memory
