#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "audit/log.h"

namespace seamline::audit {

// Finds records that hold each of some words, in a column or in a value of their details.
class Search {
 public:
  explicit Search(std::string_view words);

  bool matches(const Record& record) const;

 private:
  std::vector<std::string> words_;  // Folded.
};

}  // namespace seamline::audit
