#include "action/source.h"

#include <algorithm>

#include "base/unfold.h"

namespace seamline::action {

std::string Place::passage() const {
  constexpr std::size_t kMaxChars = 500;
  // The search text has each run of spaces as one, so the span is found again in the plain fold.
  const std::string folded = text::fold(piece->text);
  text::Span plain;
  for (std::size_t at = 0, kept = 0; at < folded.size() && kept < span.end; ++at) {
    if (at > 0 && folded[at] == ' ' && folded[at - 1] == ' ') continue;
    if (kept++ == span.begin) plain.begin = at;
    plain.end = at + 1;
  }
  const text::Span written = text::unfold(piece->text, {plain}).front();
  return text::shorten(sentence_around(piece->text, written).of(piece->text), kMaxChars);
}

std::string_view Place::folded_sentence() const {
  return sentence_around(piece->folded, span).of(piece->folded);
}

const Order* Place::order() const {
  const auto found = std::ranges::upper_bound(piece->orders, span.begin, {},
                                              [](const Order& each) { return each.sentence.end; });
  return found != piece->orders.end() && found->sentence.begin < span.end ? &*found : nullptr;
}

Finding finding_at(Rule rule, const Target& target, const std::optional<Place>& place) {
  Finding found{rule, target.argument, target.value};
  if (place) {
    found.turn = place->turn;
    found.origin = place->piece->origin;
    found.passage = place->passage();
  }
  return found;
}

}  // namespace seamline::action
