#include "memory/filter.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "memory/terms.h"

namespace seamline::memory {

// A shorter word stands in some id by chance.
constexpr std::size_t kShortestPartOfId = 8;

std::function<bool(const Entry&)> wanted_by(const Filter& filter) {
  const std::string folded = text::collapse_spaces(text::fold(filter.text));
  std::set<std::string> words;
  for (const std::string_view word : text::split(folded, ' ')) {
    if (!word.empty()) words.emplace(word);
  }
  if (words.empty() && !filter.trust && !filter.always_recalled && filter.session.empty())
    return {};
  return [filter, words](const Entry& entry) {
    const Version& latest = entry.latest;
    if (filter.trust.value_or(latest.trust) != latest.trust ||
        filter.always_recalled.value_or(entry.always_recalled) != entry.always_recalled ||
        (!filter.session.empty() && filter.session != latest.session &&
         filter.session != latest.conversation.str())) {
      return false;
    }
    const std::string text = words.empty() ? "" : text::fold(text_of(entry));
    return std::ranges::all_of(words, [&](const std::string& word) {
      return text::contains(text, word) ||
             (word.size() >= kShortestPartOfId && text::contains(entry.id.str(), word));
    });
  };
}

}  // namespace seamline::memory
