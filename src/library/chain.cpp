#include "library/chain.h"

#include <algorithm>
#include <unordered_set>

namespace seamline::library {
namespace {

using Positions = std::vector<std::optional<Position>>;

// Applications leave tool rounds out, so no seal counts on one being there.
bool is_tool_round(const Message& message) {
  return message.role == Role::tool || !message.calls.empty();
}

// Marks the longest run of valid seals whose places rise. The others are the ones that moved.
std::vector<bool> in_order(const Positions& places) {
  constexpr std::size_t kNone = SIZE_MAX;
  const auto place_of = [&](std::size_t message) { return places[message].value().index; };
  std::vector<std::size_t> ends;  // Of the best run of each length.
  std::vector<std::size_t> before(places.size(), kNone);
  for (std::size_t message = 0; message < places.size(); ++message) {
    if (!places[message]) continue;
    const auto end = std::ranges::lower_bound(ends, place_of(message), {}, place_of);
    if (end != ends.begin()) before[message] = *std::prev(end);
    if (end == ends.end()) {
      ends.push_back(message);
    } else if (place_of(message) < place_of(*end)) {
      *end = message;
    }
  }
  std::vector<bool> kept(places.size());
  for (std::size_t at = ends.empty() ? kNone : ends.back(); at != kNone; at = before[at]) {
    kept[at] = true;
  }
  return kept;
}

}  // namespace

void Chain::extend(const Message& sealed, const Position& place) {
  proofs.push_back({true, place.tainted});
  next_index = place.index + 1;
  tainted |= place.tainted;
  if (!is_tool_round(sealed)) last_link = link_of(sealed);
}

Chain verify_chain(const Sealer& sealer, const Scope& scope, std::span<const Message> messages) {
  using Kind = Finding::Kind;
  Positions places;
  places.reserve(messages.size());
  for (const Message& message : messages) places.push_back(sealer.open(scope, message));
  const std::vector<bool> is_in_place = in_order(places);
  std::unordered_set<std::string_view> moved;
  for (std::size_t index = 0; index < messages.size(); ++index) {
    if (places[index] && !is_in_place[index]) moved.insert(link_of(messages[index]));
  }

  Chain chain;
  std::size_t questions = 0;
  bool has_altered = false;  // Since the last link.
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const Message& message = messages[index];
    const std::optional<Position>& place = places[index];
    if (!place || !is_in_place[index]) {
      const Kind unsealed = message.seal.empty() ? Kind::inserted : Kind::altered;
      chain.findings.push_back({place ? Kind::moved : unsealed, index});
      has_altered |= chain.findings.back().kind == Kind::altered;
      chain.proofs.emplace_back();
      continue;
    }
    // Trimming keeps no more of the opening than the prompt and the first exchange.
    const bool is_explained = questions <= 1 || has_altered || moved.contains(place->follows);
    if (place->follows != chain.last_link && !is_explained) {
      chain.findings.push_back({Kind::removed, index});
    }
    chain.last_link = place->follows;
    chain.extend(message, *place);
    has_altered &= is_tool_round(message);
    if (message.role == Role::user) ++questions;
  }
  chain.tainted |= !chain.findings.empty();
  return chain;
}

}  // namespace seamline::library
