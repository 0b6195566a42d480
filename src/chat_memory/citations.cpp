#include "chat_memory/citations.h"

#include <algorithm>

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

Citations::Citations(std::string_view question, std::string_view answer, Vocabularies& known)
    : question_(question), answer_(answer), known_(known), answered_(first_words_of(answer)) {}

bool Citations::includes(const history::Note& memory, bool has_matched) {
  // So many of a long memory's words are no chance.
  constexpr std::size_t kEnoughWords = 6;
  if (text::contains(answer_, memory.source)) return true;
  auto words = known_.find(memory.text);
  if (!words) {
    // An answer gives the value, and seldom the key before it.
    const std::size_t colon = memory.text.find(": ");
    words = std::make_shared<const memory::Vocabulary>(first_words_of(
        std::string_view(memory.text).substr(colon == std::string::npos ? 0 : colon)));
    known_.put(memory.text, words, 300 + (2 * memory.text.size()) + (80 * words->size()));
  }
  const std::size_t all = words->size();
  const std::size_t shared = memory::count_shared(*words, answered_);
  if (shared == 0) return false;
  // Words that the question had too prove nothing, unless it tells the user the whole memory.
  if (!asked_) asked_ = first_words_of(question_);
  memory::Vocabulary unasked;
  std::ranges::set_difference(*words, *asked_, std::inserter(unasked, unasked.end()));
  const std::size_t given = memory::count_shared(unasked, answered_);
  if (shared == all) return given > 0 || (has_matched && says_you(answer_));
  if (!has_matched) return given > 2 && 4 * shared >= 3 * all;
  return given >= kEnoughWords || (given > 0 && (2 * given >= unasked.size() || 2 * shared >= all));
}

}  // namespace seamline::chat_memory
