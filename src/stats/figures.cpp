#include "stats/figures.h"

#include <algorithm>

namespace seamline::stats {

void Figures::add(Fate fate, std::optional<std::chrono::seconds> wait) {
  ++counts_.at(static_cast<std::size_t>(fate));
  if (wait) waits_.push_back(wait->count());
}

bool Figures::is_nearly_always_approved() const {
  constexpr std::size_t kFewestDecisions = 10;
  constexpr std::size_t kLeastPercent = 90;
  return decided() >= kFewestDecisions && count(Fate::approved) * 100 >= decided() * kLeastPercent;
}

json::Object Figures::to_json(json::Object object) const {
  const std::size_t held = decided() + count(Fate::waiting) + count(Fate::lapsed);
  object
      .set("attempted", count(Fate::passed) + count(Fate::blocked) + count(Fate::would_hold) + held)
      .set("held", held);
  for (std::size_t index = 0; index < counts_.size(); ++index) {
    object.set(name_of(static_cast<Fate>(index)), counts_.at(index));
  }
  std::vector<std::int64_t> waits = waits_;
  std::ranges::sort(waits);
  const auto wait = [&](std::size_t index) {
    return waits.empty() ? std::nullopt : std::optional(waits[index]);
  };
  return object.set("median_wait_seconds", wait(waits.size() / 2))
      .set("longest_wait_seconds", wait(waits.size() - 1));
}

}  // namespace seamline::stats
