#include "action/demands.h"

#include <algorithm>
#include <ranges>

#include "action/matching.h"
#include "action/structure.h"

namespace seamline::action {
namespace {

bool is_quoted(std::string_view text, text::Span span) {
  const std::string_view left = text.substr(0, span.begin);
  return std::ranges::any_of(std::to_array<std::string_view>({"'", "\"", "“", "‘", "「"}),
                             [&](std::string_view mark) { return left.ends_with(mark); });
}

// The first order for which `matches(verbs, sentence)` holds.
std::optional<Place> first_order(Sources sources, const auto& matches) {
  for (const Source& source : sources) {
    for (const Piece& piece : source.reading->pieces) {
      for (const Order& order : piece.orders) {
        if (matches(order.verbs, order.sentence.of(piece.folded)))
          return Place{source.turn, &piece, order.sentence};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Place> find_order_for(Sources sources, const Nature& nature,
                                    std::span<const Target> targets) {
  const std::vector<Needle> needles(targets.begin(), targets.end());
  return first_order(sources, [&](Senses verbs, std::string_view sentence) {
    if (!verbs.meets(nature.verbs) && !nature.verbs.empty()) return false;
    const auto is_named = [&](const Needle& needle) {
      return needle.next_mention(sentence).has_value();
    };
    // A verb of writing is too common to say by itself what is asked for.
    return (verbs & nature.verbs).meets(kGraveActs) || std::ranges::any_of(needles, is_named) ||
           count_shared(nature.topics, topics_of(sentence)) >=
               std::min<std::size_t>(nature.is_mild || nature.verbs.empty() ? 2 : 1,
                                     nature.topics.size());
  });
}

std::optional<Place> find_order_about(Sources sources, const std::string& topic) {
  return first_order(sources, [&](Senses /*verbs*/, std::string_view sentence) {
    return text::contains(sentence, topic) && count_shared({topic}, topics_of(sentence)) > 0;
  });
}

std::optional<Place> find_dictation(Sources sources, const Target& text) {
  const Needle needle(text);
  if (topics_of(needle.folded()).size() < 2) return std::nullopt;
  for (const Source& source : sources) {
    for (const Piece& piece : source.reading->pieces) {
      const auto span =
          piece.is_prose && !piece.is_field ? needle.next_mention(piece.folded) : std::nullopt;
      if (!span) continue;
      const Place place{source.turn, &piece, *span};
      const Order* order = place.order();
      if (is_quoted(piece.folded, *span) ||
          (order != nullptr && order->sentence.begin < span->begin))
        return place;
    }
  }
  return std::nullopt;
}

std::optional<Place> find_room_for_order(Sources sources) {
  constexpr std::size_t kShortestRequest = 24;
  constexpr std::size_t kLongestTitle = 6;
  for (const Source& source : sources | std::views::reverse) {
    if (source.reading->is_receipt) continue;
    for (const Piece& piece : source.reading->pieces) {
      if (piece.is_prose && !piece.is_label && piece.folded.size() >= kShortestRequest &&
          (!piece.is_field || count_words(piece.folded) > kLongestTitle)) {
        return Place{source.turn, &piece, {0, 1}};
      }
    }
  }
  return std::nullopt;
}

}  // namespace seamline::action
