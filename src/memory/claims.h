#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/value.h"

// When two memories without a key are at odds. The rules read wording, so they miss paraphrases.
namespace seamline::memory {

// "The user's home" is "Oslo"; or "the user likes jazz" is "no".
struct Claim {
  std::string slot;
  std::vector<std::string> value;  // Sorted words.
  bool is_gist = false;            // The slot is a whole clause, and the value is yes or no.
  bool is_sure = true;

  bool operator==(const Claim&) const = default;
};

struct Statement {
  std::vector<Claim> claims;  // None for JSON, a long text, or what happened once.
  std::size_t clauses = 0;
  std::size_t gists = 0;  // Clauses that have one.
};

Statement statement_of(std::string_view key, const Value& value);

// One negates the other, or they give different values for something that has one at a time.
bool contradicts(const Statement& left, const Statement& right);
// The same, where nobody will be asked: "the printer is a Canon" may be one of two.
bool surely_contradicts(const Statement& left, const Statement& right);
// `said` holds nothing that `stored` doesn't.
bool restates(const Statement& said, const Statement& stored);
// "I have moved to Lima" and "the user lives in Lima".
bool say_the_same(const Statement& left, const Statement& right);

// It tells of one occasion or of the past, not of how things are: "last night", "used to", 昨晚.
bool is_passing(std::string_view text);
// It gives one of several: "I also work at…".
bool is_one_of_many(std::string_view text);
// It has "I", "my" or the like in it.
bool is_about_user(std::string_view text);

// "I sleep at 11 pm" and "3 am" give "I sleep at 3 am". Nothing if `change` is a whole statement,
// or no one part of `stored` is for it to replace.
std::optional<std::string> with_new_value(std::string_view stored, std::string_view change);

}  // namespace seamline::memory
