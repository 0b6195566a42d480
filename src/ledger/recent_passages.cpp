#include "ledger/recent_passages.h"

namespace seamline::ledger {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;
constexpr std::size_t kIndexCacheBytes = 256 * kMegabyte;
// How far back a copied passage is recognised, at the least.
constexpr std::size_t kRecentTurns = 20'000;
constexpr std::size_t kRecentBytes = 8 * kMegabyte;
constexpr std::size_t kMaxIndexBytes = 64 * kMegabyte;

}  // namespace

RecentPassages::RecentPassages(const store::Codec& codec, TurnCache& turns)
    : codec_(codec), turns_(turns), indexes_(kIndexCacheBytes) {}

// Returns false after an erasure: its passages must go, and new rows may have the old positions.
bool RecentPassages::catch_up(store::Reader& reader, const Owner& owner, Index& index) {
  bool continues = index.anchor.empty();
  queries::each_turn_of(reader, owner, index.position, [&](const queries::TurnRow& row) {
    if (!continues) {
      continues = row.position == index.position && row.anchor == index.anchor;
      return;
    }
    if (const history::TurnPtr turn = turns_.turn_in(row))
      index.passages.add(row.conversation, *turn);
    index.position = row.position;
    index.anchor = row.anchor;
  });
  return continues;
}

std::vector<history::Passages::Found> RecentPassages::find(store::Reader& reader,
                                                           const UserName& user,
                                                           std::string_view text,
                                                           const history::Passages& unstored) {
  if (history::Passages::is_short(text)) return {};
  const Owner owner = codec_.owner_of(user);
  auto index = indexes_.find(owner.str());
  if (!index) index = std::make_shared<Index>();
  const std::lock_guard lock(index->mutex);
  if (index->anchor.empty() || index->passages.bytes() > kMaxIndexBytes ||
      !catch_up(reader, owner, *index)) {
    index->passages = {};
    index->anchor.clear();
    index->position = queries::start_of_recent(reader, owner, kRecentTurns, kRecentBytes);
    catch_up(reader, owner, *index);
  }
  indexes_.put(owner.str(), index, index->passages.bytes() + sizeof(Index));
  return unstored.find(text, &index->passages);
}

}  // namespace seamline::ledger
