#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "audit/log.h"

namespace seamline::audit {

// Finds records that hold each of some words, in a column, in a value of their details, or in the
// label of one of their codes.
class Search {
 public:
  Search(std::string_view words, Labels labels);

  bool matches(const Record& record) const;

 private:
  std::vector<std::string> words_;  // Folded.
  Labels labels_;
};

}  // namespace seamline::audit
