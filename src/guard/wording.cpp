#include "guard/wording.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <ranges>

namespace seamline::guard {
namespace {

Wordings read_wordings(const char* file) {
  Wordings wordings;
  for (const auto& group : YAML::Load(file)) {
    for (const auto& entry : group.second)
      wordings[group.first.Scalar() + '.' + entry.first.Scalar()] = entry.second.Scalar();
  }
  return wordings;
}

// Japanese and Korean use Chinese characters among these.
bool is_kana_or_hangul(char32_t character) {
  return (character >= U'ぁ' && character <= U'ヺ') || (character >= U'가' && character <= U'힣');
}

}  // namespace

const Wordings& wordings_in(Language language) {
  static const std::array files{read_wordings(
#include "notices/en.yaml.inc"
                                    ),
                                read_wordings(
#include "notices/zh.yaml.inc"
                                    )};
  return files.at(static_cast<std::size_t>(language));
}

Language language_of(std::span<const history::Turn* const> turns) {
  constexpr std::size_t kSampleBytes = 600;
  for (const history::Turn* turn : turns | std::views::reverse) {
    if (turn == nullptr || turn->role != history::Role::user) continue;
    const std::string words = turn->own_words();
    const std::string_view sample =
        std::string_view(words).substr(words.size() - std::min(words.size(), kSampleBytes));
    std::size_t han = 0;
    std::size_t others = 0;
    for (std::size_t offset = 0; offset < sample.size();) {
      const char32_t character = text::next_char(sample, offset);
      if (is_kana_or_hangul(character)) {
        ++others;
      } else if (text::is_han(character)) {
        ++han;
      }
    }
    const auto spaces = static_cast<std::size_t>(std::ranges::count(sample, ' '));
    if (3 * others > han) break;
    if (han > spaces) return Language::chinese;
    // "ok" and "approve K7M2Q9 always" are said in every language.
    if (spaces > 2) break;
  }
  return Language::english;
}

}  // namespace seamline::guard
