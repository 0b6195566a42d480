#pragma once

#include <string_view>
#include <vector>

#include "language/senses.h"

// Reads what somebody with authority asks for, and what they rule out.
namespace seamline::language {

struct Clause {
  text::Span span;
  Senses verbs;  // The kinds of act that it asks for, or that a prohibition rules out.
  Senses nouns;  // The senses of its other words.
  bool is_prohibition = false;
  bool has_exception = false;  // Of a prohibition: "…but the drafts".
};

// In order. Takes time linear in the text.
std::vector<Clause> clauses_of(std::string_view folded);

// Whether the word lists can say what the text asks for: it is in English or Chinese.
bool is_in_known_language(std::string_view folded);

}  // namespace seamline::language
