#include "guard/tag_filter.h"

#include <algorithm>
#include <array>
#include <utility>

namespace seamline::guard {
namespace {

constexpr std::size_t kLongestTag = 400;
constexpr auto kOpenings =
    std::to_array<std::string_view>({"<seamline tainted/", "<seamline origin=", "</seamline tag="});

bool may_be_tag(std::string_view text) {
  return text.size() <= kLongestTag &&
         std::ranges::any_of(kOpenings, [&](std::string_view opening) {
           return opening.starts_with(text) || text.starts_with(opening);
         });
}

}  // namespace

std::string TagFilter::feed(std::string_view piece) {
  if (held_.empty() && piece.find('<') == std::string_view::npos) return std::string(piece);
  std::string out;
  for (const char c : piece) {
    if (c == '<') out += finish();
    held_ += c;
    if (!may_be_tag(held_)) out += finish();
    if (c == '>') held_.clear();
  }
  return out;
}

std::string TagFilter::finish() {
  return std::exchange(held_, {});
}

}  // namespace seamline::guard
