#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memory/clauses.h"

namespace seamline::memory {

// What has one value at a time, and that value: "my sister" and "home" are "Rome".
struct Assignment {
  std::vector<std::string> slot;
  Words value;
  bool is_sure = true;  // False if the wording only suggests that there is one.
};

// `clause` is of `text`, and must outlive the result.
std::optional<Assignment> assignment_in(const Clause& clause, std::string_view text);

// Without "is" and the like.
std::vector<std::string> texts_of(Words words);

}  // namespace seamline::memory
