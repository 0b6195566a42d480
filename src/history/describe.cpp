#include "history/describe.h"

#include <algorithm>

namespace seamline::history {
namespace {

constexpr std::size_t kTitleChars = 80;

}  // namespace

std::string title_of(const Conversation& conversation, const language::SecretScanner& secrets) {
  std::string_view first;
  for (const Turn* turn : conversation.turns()) {
    if (turn->role != Role::user) continue;
    const std::string typed = text::collapse_spaces(turn->own_words());
    if (!text::trim(typed).empty())
      return text::shorten(secrets.mask(text::trim(typed)), kTitleChars);
    for (const Segment& segment : turn->segments) {
      if (first.empty() && !segment.is_clients()) first = text::trim(segment.span.of(turn->text));
    }
  }
  return text::shorten(text::collapse_spaces(secrets.mask(first)), kTitleChars);
}

policy::Origin origin_of(const Turn& turn) {
  const auto lowest = std::ranges::max_element(turn.segments, {}, &Segment::trust);
  return lowest == turn.segments.end() ? policy::Origin() : lowest->origin;
}

}  // namespace seamline::history
