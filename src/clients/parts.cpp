#include "clients/parts.h"

#include <algorithm>

#include "clients/data.h"

namespace seamline::clients {
namespace {

// Each without the white space before it.
std::vector<text::Span> text_parts(PartedText turn) {
  std::vector<text::Span> parts;
  std::size_t begin = 0;
  const auto add = [&](std::size_t end) {
    while (begin < end && text::is_space(turn.text[begin])) ++begin;
    if (begin < end) parts.push_back({begin, end});
    begin = end;
  };
  std::ranges::for_each(turn.breaks, add);
  add(turn.text.size());
  return parts;
}

// The last closing counts, so that what is inside cannot end its own wrapper.
std::optional<text::Span> stretch_in(std::string_view text, text::Span within,
                                     const PartRule& rule) {
  if (!text::contains(within.of(text), rule.start)) return std::nullopt;
  const auto opening = search(*rule.opens, text, within);
  if (!opening) return std::nullopt;
  if (rule.closes.empty()) return text::Span{opening->begin, within.end};
  const std::size_t close = text::Span{opening->end, within.end}.of(text).rfind(rule.closes);
  if (close != std::string_view::npos)
    return text::Span{opening->begin, opening->end + close + rule.closes.size()};
  // In mid-line and never closed, it is a tag that somebody speaks of.
  const bool opens_line = opening->begin == within.begin || text[opening->begin - 1] == '\n';
  return opens_line ? std::optional(text::Span{opening->begin, within.end}) : std::nullopt;
}

bool any_matches(const std::vector<Pattern>& patterns, PartedText turn) {
  return std::ranges::any_of(text_parts(turn), [&](text::Span part) {
    return std::ranges::any_of(patterns, [&](const Pattern& pattern) {
      return search(*pattern, turn.text, part).has_value();
    });
  });
}

}  // namespace

std::vector<Part> find_parts(PartedText turn, bool is_system_turn) {
  const std::vector<text::Span> parts = text_parts(turn);
  if (parts.empty()) return {};
  const std::vector<text::Span> whole{{parts.front().begin, turn.text.size()}};
  std::vector<Part> found;
  for (const PartRule& rule : data().parts) {
    if (is_system_turn && !rule.in_prompts) continue;
    for (const text::Span within : rule.across_parts ? whole : parts) {
      if (const auto span = stretch_in(turn.text, within, rule))
        found.push_back({*span, rule.kind});
    }
  }
  return found;
}

bool holds_summary(PartedText turn) {
  return std::ranges::any_of(text_parts(turn), [&](text::Span part) {
    return std::ranges::any_of(data().parts, [&](const PartRule& rule) {
      return rule.kind == PartKind::summary && stretch_in(turn.text, part, rule);
    });
  });
}

bool asks_for_chore(PartedText turn, bool has_tools) {
  return any_matches(data().chores, turn) ||
         (!has_tools && any_matches(data().toolless_chores, turn));
}

}  // namespace seamline::clients
