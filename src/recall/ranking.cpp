#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "recall/index.h"

namespace seamline::recall {
namespace {

// BM25's two parameters.
constexpr float kSaturation = 1.2F;
constexpr float kLengthPenalty = 0.6F;

// What a match passes to the entries that were written one and two places from it in its session.
// An answer follows its question, and shares few words with it.
constexpr std::array kCreditAfter{0.5F, 0.25F};
constexpr std::array kCreditBefore{0.25F, 0.25F};
constexpr float kSessionCredit = 0.5F;

// The best match by meaning counts this much, where the best match by words counts 1.
constexpr float kMeaningWeight = 0.8F;
constexpr float kUnrelatedCosine = 0.15F;
constexpr float kStrongCosine = 0.3F;
constexpr float kStrongShare = 0.25F;  // Of the best match by words.

// Only this many of the best matches, beyond the limit, pass on credit.
constexpr std::size_t kLeaders = 100;

}  // namespace

// One query's scores: an entry's own, by words and meaning and scaled by its trust, and then credit
// from its session.
class Ranking {
 public:
  Ranking(const Index& index, const Probe& probe)
      : index_(index), probe_(probe), own_(index.documents_.size()) {}

  std::vector<Ranked> run() {
    score_words();
    if (!probe_.direction.parts.empty()) score_meaning();
    keep_leaders();
    if (matches_.empty()) return {};
    std::vector<Ranked> ranked;
    for (const Scored& scored : with_credit()) ranked.push_back(explain(scored));
    return ranked;
  }

 private:
  using Slot = Index::Slot;

  struct Scored {
    Slot slot = 0;
    float score = 0;
    Slot giver = 0;  // The neighbour that gave the most, if `gift` isn't 0.
    float gift = 0;
  };

  void score_words() {
    const auto count = static_cast<float>(index_.size());
    const float usual_length = std::max(1.0F, static_cast<float>(index_.total_length_) / count);
    const float per_word = kSaturation * kLengthPenalty / usual_length;
    for (const auto& [hash, weight] : probe_.terms) {
      const auto found = index_.postings_.find(hash);
      if (found == index_.postings_.end()) continue;
      const auto holders = static_cast<float>(found->second.live);
      const float rarity = weight * std::log(1 + ((count - holders + 0.5F) / (holders + 0.5F)));
      for (const Index::Posting& posting : found->second.all) {
        const float times = posting.count;
        own_[posting.slot] += rarity * times /
                              (times + (kSaturation * (1 - kLengthPenalty)) +
                               (per_word * static_cast<float>(posting.length)));
      }
    }
    float best = 0;
    for (Slot slot = 0; slot < own_.size(); ++slot) {
      if (own_[slot] == 0) continue;
      if (!index_.summaries_[slot].fits(probe_)) own_[slot] = 0;
      best = std::max(best, own_[slot]);
    }
    if (best == 0) return;
    const float least = probe_.strong_only ? kStrongShare * best : 0;
    const float scale = 1 / best;
    for (float& score : own_) score = score < least ? 0 : score * scale;
  }

  // Models spread their cosines differently, so each counts by how far it stands above the mean.
  void score_meaning() {
    constexpr float kLeastSpread = 0.05F;
    constexpr float kPriorEntries = 5;
    cosines_.resize(own_.size());
    float sum = 0;
    float count = 0;
    for (Slot slot = 0; slot < own_.size(); ++slot) {
      if (!index_.summaries_[slot].fits(probe_)) continue;
      cosines_[slot] = probe_.direction.cosine(index_.documents_[slot].entry.direction);
      sum += cosines_[slot];
      count += cosines_[slot] != 0 ? 1 : 0;
    }
    if (count == 0) return;
    const float floor = std::max(kUnrelatedCosine, sum / (count + kPriorEntries));
    const float spread = std::max(kLeastSpread, std::ranges::max(cosines_) - floor);
    for (Slot slot = 0; slot < own_.size(); ++slot) {
      if (probe_.strong_only && own_[slot] == 0 && cosines_[slot] < kStrongCosine) continue;
      // Until an entry is embedded its words stand in, or it would lose to every entry that is.
      const bool is_embedded = cosines_[slot] != 0;
      own_[slot] += kMeaningWeight *
                    (is_embedded ? std::max(0.0F, cosines_[slot] - floor) / spread : own_[slot]);
    }
  }

  // Of equals, the one that was written last.
  static bool is_better(const Scored& left, const Scored& right) {
    return left.score != right.score ? left.score > right.score : left.slot > right.slot;
  }

  void keep_leaders() {
    const std::size_t most = probe_.limit + kLeaders;
    float bar = 0;
    const auto trim = [&] {
      std::ranges::nth_element(matches_, matches_.begin() + std::ptrdiff_t(most), is_better);
      bar = matches_[most].score;
      matches_.resize(most);
    };
    for (auto slot = static_cast<Slot>(own_.size()); slot-- > 0;) {
      own_[slot] *= index_.summaries_[slot].weight;
      if (own_[slot] <= bar) continue;
      matches_.push_back({slot, own_[slot]});
      if (matches_.size() > 2 * most) trim();
    }
    if (matches_.size() > most) trim();
  }

  template <typename Iterator>
  void give(const Scored& giver, Iterator place, const Iterator& end,
            std::span<const float> shares) {
    const Hash session = place->first.first;
    for (const float share : shares) {
      if (++place == end || place->first.first != session) return;
      const Slot slot = place->second;
      if (!index_.summaries_[slot].fits(probe_) || (probe_.strong_only && own_[slot] == 0))
        continue;
      Scored& taker = totals_.try_emplace(slot, Scored{slot, own_[slot]}).first->second;
      const float gift = share * giver.score * index_.summaries_[slot].weight;
      taker.score += gift;
      if (gift > taker.gift) taker = {slot, taker.score, giver.slot, gift};
    }
  }

  std::vector<Scored> with_credit() {
    std::unordered_map<Hash, float> best_of_session;
    for (const Scored& match : matches_) {
      totals_.try_emplace(match.slot, match);
      const Index::Document& document = index_.documents_[match.slot];
      const auto place = index_.sessions_.find({document.entry.session, document.sequence});
      if (place == index_.sessions_.end()) continue;
      float& best = best_of_session[document.entry.session];
      best = std::max(best, match.score);
      give(match, place, index_.sessions_.end(), kCreditAfter);
      give(match, std::make_reverse_iterator(std::next(place)), index_.sessions_.rend(),
           kCreditBefore);
    }
    const Slot first = std::ranges::min(matches_, is_better).slot;
    std::vector<Scored> all;
    for (auto [slot, scored] : totals_) {
      const Hash session = index_.documents_[slot].entry.session;
      const float context = session == 0 ? own_[slot] : best_of_session[session];
      scored.score += kSessionCredit * context * index_.summaries_[slot].weight;
      // No neighbour may outrank the match that gave it its credit.
      if (slot == first) scored.score = INFINITY;
      all.push_back(scored);
    }
    const std::size_t kept = std::min(all.size(), probe_.limit);
    std::ranges::partial_sort(all, all.begin() + std::ptrdiff_t(kept), is_better);
    all.resize(kept);
    return all;
  }

  Ranked explain(const Scored& scored) const {
    const Index::Document& document = index_.documents_[scored.slot];
    Ranked ranked{document.id};
    for (std::size_t term = 0; term < probe_.terms.size(); ++term) {
      if (document.entry.has(probe_.terms[term].hash)) ranked.terms.push_back(term);
    }
    if (!cosines_.empty() && cosines_[scored.slot] != 0) ranked.similarity = cosines_[scored.slot];
    if (scored.gift > 0 && own_[scored.giver] > own_[scored.slot]) {
      ranked.beside = index_.documents_[scored.giver].id;
    }
    return ranked;
  }

  const Index& index_;
  const Probe& probe_;
  std::vector<float> own_;  // This and the next are by slot.
  std::vector<float> cosines_;
  std::vector<Scored> matches_;
  std::unordered_map<Slot, Scored> totals_;
};

std::vector<Ranked> Index::rank(const Probe& probe) const {
  return size() == 0 ? std::vector<Ranked>() : Ranking(*this, probe).run();
}

}  // namespace seamline::recall
