#include "history/describe.h"

#include <fmt/core.h>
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

std::string describe_finding(const Turn& turn) {
  if (turn.status == TurnStatus::inserted) {
    return fmt::format("a{} {} turn was inserted after turn {}",
                       turn.role == Role::assistant ? "n" : "", name_of(turn.role), turn.number);
  }
  return fmt::format("turn {} ({}) was {}", turn.number, name_of(turn.role), name_of(turn.status));
}

}  // namespace seamline::history
