#include "recall/duplicates.h"

#include <algorithm>

#include "memory/claims.h"
#include "memory/tokens.h"

namespace seamline::recall {
namespace {

constexpr int kMostForOtherWords = 99;

bool has_negation(const memory::Entry& entry) {
  static const memory::Lexicon negations({"negation"});
  return negations.occurs_in(memory::tokens_of(entry.latest.value.words()));
}

// Claims are read only from short statements of how things are, so negations are compared too.
bool are_at_odds(const memory::Entry& one, const memory::Entry& other) {
  return has_negation(one) != has_negation(other) ||
         memory::contradicts(memory::statement_of(one.key, one.latest.value),
                             memory::statement_of(other.key, other.latest.value));
}

}  // namespace

std::optional<Duplicate> as_duplicates(memory::Entry older, memory::Entry newer,
                                       int overlap_percent) {
  if (are_at_odds(older, newer)) return std::nullopt;
  if (newer.latest.changed_at < older.latest.changed_at) std::swap(older, newer);
  if (older.latest.value.canonical() != newer.latest.value.canonical()) {
    overlap_percent = std::min(overlap_percent, kMostForOtherWords);
  }
  return Duplicate{std::move(older), std::move(newer), overlap_percent};
}

}  // namespace seamline::recall
