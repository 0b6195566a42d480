#include "guard/citations.h"

#include <string>
#include <unordered_set>

#include "memory/terms.h"

namespace seamline::guard {
namespace {

using Words = std::unordered_set<std::string>;

constexpr std::size_t kMaxBytesRead = std::size_t{32} * 1024;
// So many of a long memory's words are no chance.
constexpr std::size_t kEnoughWords = 6;

Words words_of(std::string_view text) {
  Words words;
  for (memory::Term& term : memory::terms_of(text.substr(0, kMaxBytesRead))) {
    if (term.kind == memory::Term::Kind::word) words.insert(std::move(term.text));
  }
  return words;
}

// Words that the question had too prove nothing, unless the answer has the whole memory.
bool repeats(const Words& memory, const Words& question, const Words& answer) {
  std::size_t shared = 0;
  std::size_t unasked = 0;
  std::size_t given = 0;
  for (const std::string& word : memory) {
    const bool is_shared = answer.contains(word);
    const bool is_unasked = !question.contains(word);
    shared += is_shared ? 1 : 0;
    unasked += is_unasked ? 1 : 0;
    given += is_shared && is_unasked ? 1 : 0;
  }
  return (shared > 0 && shared == memory.size()) || given >= kEnoughWords ||
         (given > 0 && (2 * given >= unasked || 2 * shared >= memory.size()));
}

}  // namespace

std::vector<const history::Note*> find_cited(std::span<const history::Note* const> memories,
                                             std::string_view question, std::string_view answer) {
  if (memories.empty()) return {};
  const Words asked = words_of(question);
  const Words answered = words_of(answer);
  std::vector<const history::Note*> cited;
  for (const history::Note* note : memories) {
    // An answer gives the value, and seldom the key before it.
    const std::size_t colon = note->text.find(": ");
    const std::string_view value =
        std::string_view(note->text).substr(colon == std::string::npos ? 0 : colon);
    if (text::contains(answer, note->source) || repeats(words_of(value), asked, answered)) {
      cited.push_back(note);
    }
  }
  return cited;
}

}  // namespace seamline::guard
