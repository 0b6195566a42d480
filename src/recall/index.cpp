#include "recall/index.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

namespace seamline::recall {
namespace {

// In the order of Trust.
constexpr std::array kTrustWeights{0.4F, 0.85F, 0.95F, 1.0F};

// What an entry and each of its terms take up in the tables, roughly.
constexpr std::size_t kEntryBytes = 400;
constexpr std::size_t kBytesInTables = 48;

// Of the words that either has, the share that both have.
float overlap(const IndexedEntry& left, const IndexedEntry& right) {
  const auto is_word = [](const IndexedEntry::Term& term) { return term.count > 0; };
  const auto shared = std::ranges::count_if(left.terms, [&](const IndexedEntry::Term& term) {
    return is_word(term) && right.has(term.hash);
  });
  const auto all = std::ranges::count_if(left.terms, is_word) +
                   std::ranges::count_if(right.terms, is_word) - shared;
  return all == 0 ? 0 : static_cast<float>(shared) / static_cast<float>(all);
}

}  // namespace

void Index::put(const MemoryId& id, std::int64_t sequence, IndexedEntry entry) {
  remove(id);
  const auto slot = static_cast<Slot>(documents_.size());
  std::uint32_t length = 0;
  for (const IndexedEntry::Term& term : entry.terms) length += term.count;
  length = std::min<std::uint32_t>(length, UINT16_MAX);
  for (const auto& [hash, count] : entry.terms) {
    Postings& postings = postings_[hash];
    postings.all.push_back(
        {slot, std::max<std::uint16_t>(count, 1), static_cast<std::uint16_t>(length)});
    ++postings.live;
  }
  slots_[id.str()] = slot;
  if (entry.session != 0) sessions_[{entry.session, sequence}] = slot;
  if (entry.always_recalled) always_[sequence] = slot;
  total_length_ += length;
  bytes_ += kEntryBytes + (kBytesInTables * entry.terms.size()) + entry.direction.parts.size();
  summaries_.push_back({entry.expires_at, entry.name_space,
                        kTrustWeights.at(static_cast<std::size_t>(entry.trust))});
  documents_.push_back({id, sequence, std::move(entry), length});
}

void Index::remove(const MemoryId& id) {
  const auto found = slots_.find(id.str());
  if (found == slots_.end()) return;
  Document& document = documents_[found->second];
  for (const IndexedEntry::Term& term : document.entry.terms) --postings_[term.hash].live;
  sessions_.erase({document.entry.session, document.sequence});
  always_.erase(document.sequence);
  total_length_ -= document.length;
  summaries_[found->second].expires_at = Time::min();
  document = {};
  slots_.erase(found);
}

std::vector<MemoryId> Index::always_recalled(const Probe& probe, std::size_t limit) const {
  std::vector<MemoryId> ids;
  for (const auto& [sequence, slot] : always_) {
    if (ids.size() == limit) break;
    if (summaries_[slot].fits(probe)) ids.push_back(documents_[slot].id);
  }
  return ids;
}

// Each entry is compared with a few that share its rarest terms, so the work stays linear.
std::vector<Alike> Index::alike(Time now) const {
  constexpr std::size_t kRarestTerms = 3;
  constexpr std::ptrdiff_t kRivalsPerTerm = 8;
  constexpr float kLeastOverlap = 0.7F;
  std::vector<Alike> pairs;
  for (Slot slot = 0; slot < documents_.size(); ++slot) {
    const Document& document = documents_[slot];
    const Probe beside{.name_space = document.entry.name_space, .now = now};
    if (!summaries_[slot].fits(beside)) continue;
    std::multimap<std::size_t, const Postings*> rarest;
    for (const IndexedEntry::Term& term : document.entry.terms) {
      const Postings& postings = postings_.at(term.hash);
      if (term.count > 0 && postings.live > 1) rarest.emplace(postings.live, &postings);
    }
    std::set<Slot> rivals;
    for (const auto& [live, postings] : rarest | std::views::take(kRarestTerms)) {
      const auto own = std::ranges::lower_bound(postings->all, slot, {}, &Posting::slot);
      for (auto rival = own - std::min(kRivalsPerTerm, own - postings->all.begin()); rival != own;
           ++rival) {
        if (summaries_[rival->slot].fits(beside)) rivals.insert(rival->slot);
      }
    }
    Alike best;
    for (const Slot rival : rivals) {
      const Document& other = documents_[rival];
      const float similarity = overlap(document.entry, other.entry);
      if (similarity > best.similarity) {
        best = other.sequence < document.sequence ? Alike{other.id, document.id, similarity}
                                                  : Alike{document.id, other.id, similarity};
      }
    }
    if (best.similarity >= kLeastOverlap) pairs.push_back(std::move(best));
  }
  std::ranges::stable_sort(pairs, std::greater(), &Alike::similarity);
  return pairs;
}

}  // namespace seamline::recall
