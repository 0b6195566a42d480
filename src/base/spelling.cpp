#include "base/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/text.h"

namespace seamline::text {
namespace {

constexpr std::size_t kLongestWord = 64;
constexpr std::size_t kShortestPart = 3;

// Swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= left.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      const std::size_t replaced = above[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, replaced});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

bool is_part_of(std::string_view part, std::string_view whole) {
  return part.size() >= kShortestPart && contains(whole, part);
}

}  // namespace

std::string_view nearest(std::string_view word, std::span<const std::string_view> choices) {
  const std::string typed = fold(word.substr(0, kLongestWord));
  std::string_view best;
  std::size_t least = std::string_view::npos;
  for (const std::string_view choice : choices) {
    const std::string wanted = fold(choice);
    const std::size_t distance = edit_distance(typed, wanted);
    const bool close = distance <= std::max(typed.size(), wanted.size()) / 3 ||
                       is_part_of(typed, wanted) || is_part_of(wanted, typed);
    if (close && distance < least) {
      best = choice;
      least = distance;
    }
  }
  return best;
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
  if (const std::string_view close = nearest(word, choices); !close.empty()) {
    return fmt::format("did you mean \"{}\"?", close);
  }
  if (choices.size() < 2) return fmt::format("use {}", fmt::join(choices, ""));
  return fmt::format("use {} or {}", fmt::join(choices.first(choices.size() - 1), ", "),
                     choices.back());
}

}  // namespace seamline::text
