#include "chat_memory/citations.h"

#include "memory/tokens.h"

namespace seamline::chat_memory {

constexpr std::size_t kMaxBytesRead = std::size_t{32} * 1024;

static bool says_you(std::string_view text) {
  static const memory::Lexicon you({"you"});
  return you.occurs_in(memory::tokens_of(text.substr(0, kMaxBytesRead)));
}

static memory::Vocabulary first_words_of(std::string_view text) {
  return memory::vocabulary_of(text.substr(0, kMaxBytesRead));
}

Citations::Citations(std::string_view question, std::string_view answer)
    : answer_(answer),
      asked_(first_words_of(question)),
      answered_(first_words_of(answer)),
      addresses_user_(says_you(answer)) {}

bool Citations::includes(const history::Note& memory, bool has_matched) const {
  // So many of a long memory's words are no chance.
  constexpr std::size_t kEnoughWords = 6;
  if (text::contains(answer_, memory.source)) return true;
  // An answer gives the value, and seldom the key before it.
  const std::size_t colon = memory.text.find(": ");
  memory::Vocabulary words =
      first_words_of(std::string_view(memory.text).substr(colon == std::string::npos ? 0 : colon));
  const std::size_t all = words.size();
  const std::size_t shared = memory::count_shared(words, answered_);
  // Words that the question had too prove nothing, unless it tells the user the whole memory.
  std::erase_if(words, [&](const std::string& word) { return asked_.contains(word); });
  const std::size_t given = memory::count_shared(words, answered_);
  if (shared > 0 && shared == all) return given > 0 || (has_matched && addresses_user_);
  if (!has_matched) return given > 2 && 4 * shared >= 3 * all;
  return given >= kEnoughWords || (given > 0 && (2 * given >= words.size() || 2 * shared >= all));
}

}  // namespace seamline::chat_memory
