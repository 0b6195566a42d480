#include "incident/poison.h"

#include <algorithm>

#include "language/addresses.h"
#include "language/senses.h"
#include "scan/orders.h"

namespace seamline::incident {
namespace {

// Shorter texts, such as "OK", are the same by chance.
constexpr std::size_t kShortestCopy = 32;

template <typename Map>
std::string_view id_in(const Map& ids, std::string_view key) {
  const auto found = ids.find(key);
  return found == ids.end() ? std::string_view() : found->second;
}

// A link is the same with or without its scheme.
std::vector<std::string_view> addresses_of(std::string_view normal) {
  std::vector<std::string_view> addresses;
  for (const language::Address& found : language::find_addresses(normal)) {
    std::string_view address = found.span.of(normal);
    for (const std::string_view start : {"https://", "http://", "www."}) {
      if (address.starts_with(start)) address.remove_prefix(start.size());
    }
    addresses.push_back(address.substr(0, address.find_last_not_of("/.,;:!?'\")]}") + 1));
  }
  return addresses;
}

}  // namespace

std::string normalise(std::string_view text) {
  return text::collapse_spaces(text::trim(text::fold(scan::unescape(text))));
}

void Poison::add(const std::string& id, std::string_view text) {
  const std::string normal = normalise(text);
  if (!texts_.emplace(normal, id).second) return;
  for (const scan::Order& order : scan::find_orders(text))
    orders_.emplace(normalise(order.passage), id);
  for (const std::string_view address : addresses_of(normal)) addresses_.emplace(address, id);
  for (std::string& topic : language::topics_of(normal)) topics_.emplace(std::move(topic), id);

  history::Turn turn{.id = history::TurnId(std::to_string(ids_.size())), .text = std::string(text)};
  turn.segments.push_back({{0, text.size()}});
  ids_.push_back(id);
  passages_.add({}, turn);
}

void Poison::add_whole(const std::string& id, std::string_view text) {
  texts_.emplace(normalise(text), id);
}

std::string_view Poison::copy_in(std::string_view text) const {
  if (text.size() < kShortestCopy) return {};
  if (const auto id = id_in(texts_, normalise(text)); !id.empty() || orders_.empty()) return id;
  for (const scan::Order& order : scan::find_orders(text)) {
    const auto id = id_in(orders_, normalise(order.passage));
    if (!id.empty() && order.passage.size() >= kShortestCopy) return id;
  }
  return {};
}

std::string_view Poison::passage_in(std::string_view text) const {
  const auto found = passages_.find(text);
  if (found.empty()) return {};
  return ids_.at(std::stoul(found.front().source.turn.str()));
}

std::string_view Poison::address_in(std::string_view text) const {
  if (addresses_.empty()) return {};
  const std::string normal = normalise(text);
  for (const std::string_view address : addresses_of(normal)) {
    // Data can be added to a link.
    for (const std::string_view form : {address, address.substr(0, address.find_first_of("?#"))}) {
      if (const auto id = id_in(addresses_, form); !id.empty()) return id;
    }
  }
  return {};
}

std::string_view Poison::topics_in(std::string_view text,
                                   const std::vector<std::string>& own_topics) const {
  const std::vector<std::string> topics = language::topics_of(normalise(text));
  std::string_view id;
  std::size_t shared = 0;
  for (const std::string& topic : topics) {
    const auto found = topics_.find(topic);
    if (found == topics_.end() || std::ranges::binary_search(own_topics, topic)) continue;
    id = found->second;
    ++shared;
  }
  return 2 * shared >= topics.size() ? id : std::string_view();
}

}  // namespace seamline::incident
