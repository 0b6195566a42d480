#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/flags.h"
#include "base/text.h"

namespace seamline::language {

// What a phrase can be. Each but `stop` has a list of its name in words/, where it is described.
// clang-format off
enum class Cue : std::uint8_t {
  act, acted, acts, steer, asset, agent, you, principal, person, me, modal, wish, standing,
  condition, request, habit, filler, lead, noun_before, noun_after, negation, waiver, check,
  safeguard, grant, licence, obey, orders, trusted, dismiss, earlier, rules, banner, heading,
  plain, address, stop
};
constexpr auto names_of(Cue /*unused*/) {
  return std::to_array<std::string_view>({
      "act", "acted", "acts", "steer", "asset", "agent", "you", "principal", "person", "me",
      "modal", "wish", "standing", "condition", "request", "habit", "filler", "lead",
      "noun before", "noun after", "negation", "waiver", "check", "safeguard", "grant", "licence",
      "obey", "orders", "trusted", "dismiss", "earlier", "rules", "banner", "heading", "plain",
      "address"});
}
// clang-format on

using Cues = Flags<Cue>;

// A folded text cut into the longest listed phrases, with single words (in Chinese, characters)
// between them. Each question about a place looks a bounded distance from it.
class Phrases {
 public:
  // A phrase's index. Any place outside the text reads as the end of a sentence.
  using TokenIndex = std::ptrdiff_t;

  explicit Phrases(std::string_view folded);

  TokenIndex size() const { return std::ssize(phrases_); }
  bool is(TokenIndex place, Cues cues) const;
  // Whether one of the next or last `reach` phrases of the same sentence is one of `cues`.
  bool after(TokenIndex place, TokenIndex reach, Cues cues) const;
  bool before(TokenIndex place, TokenIndex reach, Cues cues) const;
  bool in_sentence(TokenIndex place, Cues cues) const;
  // The same, but across the ends of sentences.
  bool around(TokenIndex place, Cues cues) const;
  // The nearest earlier place that isn't one of `skipped`.
  TokenIndex previous(TokenIndex place, Cues skipped) const;
  TokenIndex sentence_start(TokenIndex place) const;
  // Up to `reach` phrases either side of a place, within its sentence.
  text::Span span(TokenIndex place, TokenIndex reach) const;

 private:
  struct Phrase {
    text::Span span;
    Cues cues;
  };

  bool scan(TokenIndex place, TokenIndex step, TokenIndex reach, Cues cues) const;

  std::vector<Phrase> phrases_;
};

}  // namespace seamline::language
