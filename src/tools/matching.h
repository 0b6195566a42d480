#pragma once

#include <re2/re2.h>

#include <string>
#include <string_view>

namespace seamline::tools {

// Calls `visit` with the first group of each match.
template <typename Visit>
void each_match(std::string_view text, const RE2& pattern, const Visit& visit) {
  re2::StringPiece rest(text.data(), text.size());
  for (std::string found; RE2::FindAndConsume(&rest, pattern, &found);) visit(found);
}

inline bool has_match(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

}  // namespace seamline::tools
