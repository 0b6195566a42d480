#include "history/alignment.h"

#include <algorithm>
#include <optional>
#include <ranges>

namespace seamline::history {
namespace {

using Match = Alignment::Match;
using IndexesByDigest = std::unordered_map<Digest, std::vector<std::size_t>, DigestHash>;

// The usual case: the request is the conversation from its start.
std::optional<Alignment> follow_from_start(const Conversation& conversation,
                                           std::span<const Digest> sent) {
  Alignment alignment;
  alignment.matches.reserve(sent.size());
  const Turn* turn = nullptr;
  std::size_t index = 0;
  for (const Turn* next : conversation.newest_line()) {
    if (index == sent.size() || next->digest != sent[index]) break;
    alignment.matches.push_back({index, index});
    turn = next;
    ++index;
  }
  for (; index < sent.size(); ++index) {
    if (const Turn* child = conversation.child_of(turn, sent[index])) {
      alignment.matches.push_back({index, alignment.matches.size()});
      turn = child;
    } else if (conversation.aside(sent[index]) == nullptr) {
      return std::nullopt;
    }
  }
  alignment.line = conversation.line_to(conversation.leaf_under(turn));
  return alignment;
}

// Of the turns with the content of `sent.back()`: the one whose past agrees longest, then the
// newest.
const Turn* best_candidate(const Conversation& conversation, std::span<const Digest> sent) {
  constexpr std::size_t kReach = 32;
  const Turn* best = nullptr;
  std::size_t best_run = 0;
  for (const Turn* candidate : conversation.with_digest(sent.back())) {
    std::size_t run = 0;
    for (const Turn* turn = candidate; turn != nullptr && run < std::min(kReach, sent.size()) &&
                                       turn->digest == sent[sent.size() - 1 - run];
         turn = conversation.parent_of(turn)) {
      ++run;
    }
    if (run >= best_run) {
      best = candidate;
      best_run = run;
    }
  }
  return best;
}

// The longest run of `pairs` that ascends in the record too.
std::vector<Match> longest_ascending(const std::vector<Match>& pairs) {
  std::vector<std::size_t> ends;
  std::vector<std::optional<std::size_t>> before(pairs.size());
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const auto slot = std::ranges::lower_bound(
        ends, pairs[index].recorded, {}, [&](std::size_t end) { return pairs[end].recorded; });
    if (slot != ends.begin()) before[index] = *std::prev(slot);
    slot == ends.end() ? ends.push_back(index) : void(*slot = index);
  }
  std::vector<Match> run;
  for (auto index = ends.empty() ? std::nullopt : std::optional(ends.back()); index;
       index = before[*index]) {
    run.push_back(pairs[*index]);
  }
  std::ranges::reverse(run);
  return run;
}

// Adds the matches between `from`, which is included, and `to`, which isn't.
void fill(Alignment& alignment, std::span<const Digest> sent, const IndexesByDigest& places,
          Match from, Match to, bool ends_at_match) {
  std::size_t shared_end = 0;
  while (ends_at_match && to.sent > from.sent && to.recorded > from.recorded &&
         sent[to.sent - 1] == alignment.line[to.recorded - 1]->digest) {
    to = {to.sent - 1, to.recorded - 1};
    ++shared_end;
  }
  for (; from.sent < to.sent; ++from.sent) {
    const auto found = places.find(sent[from.sent]);
    if (found == places.end()) continue;
    const auto place = std::ranges::lower_bound(found->second, from.recorded);
    if (place == found->second.end() || *place >= to.recorded) continue;
    alignment.matches.push_back({from.sent, *place});
    from.recorded = *place + 1;
  }
  for (std::size_t step = 0; step < shared_end; ++step) {
    alignment.matches.push_back({to.sent + step, to.recorded + step});
  }
}

}  // namespace

Alignment align(const Conversation& conversation, std::span<const Digest> sent) {
  if (auto alignment = follow_from_start(conversation, sent)) return std::move(*alignment);

  std::size_t known = sent.size();
  while (known > 0 && conversation.with_digest(sent[known - 1]).empty()) --known;
  const Turn* last = known == 0 ? nullptr : best_candidate(conversation, sent.first(known));
  Alignment alignment{.line = conversation.line_to(conversation.leaf_under(last))};
  if (last == nullptr) return alignment;

  IndexesByDigest places;
  for (std::size_t index = 0; index < alignment.line.size(); ++index) {
    places[alignment.line[index]->digest].push_back(index);
  }
  // Content that the record has once pins the two together; repeated content is fitted in between.
  std::vector<Match> sure;
  for (std::size_t index = 0; index + 1 < known; ++index) {
    const auto found = places.find(sent[index]);
    if (found != places.end() && found->second.size() == 1)
      sure.push_back({index, found->second[0]});
  }
  const auto place = std::ranges::find(alignment.line, last) - alignment.line.begin();
  sure.push_back({known - 1, static_cast<std::size_t>(place)});

  Match from;
  for (const Match match : longest_ascending(sure)) {
    fill(alignment, sent, places, from, match, true);
    alignment.matches.push_back(match);
    from = {match.sent + 1, match.recorded + 1};
  }
  fill(alignment, sent, places, from, {sent.size(), alignment.line.size()}, false);
  return alignment;
}

}  // namespace seamline::history
