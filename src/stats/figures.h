#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/json_writer.h"

namespace seamline::stats {

// What became of an attempt. `lapsed` was held, and expired or went stale undecided. The last two
// befall a write later, besides one of the others.
enum class Fate : std::uint8_t {
  passed,
  blocked,
  would_hold,
  approved,
  rejected,
  waiting,
  lapsed,
  corrected,
  undone,
};
constexpr auto names_of(Fate /*unused*/) {
  return std::to_array<std::string_view>({"passed", "blocked", "would_hold", "approved", "rejected",
                                          "waiting", "lapsed", "corrected", "undone"});
}

class Figures {
 public:
  void add(Fate fate, std::optional<std::chrono::seconds> wait);

  std::size_t count(Fate fate) const { return counts_.at(static_cast<std::size_t>(fate)); }
  std::size_t decided() const { return count(Fate::approved) + count(Fate::rejected); }
  // Such holds cost attention and seldom stop anything.
  bool is_nearly_always_approved() const;

  // Adds the figures to `object`.
  json::Object to_json(json::Object object = {}) const;

 private:
  std::array<std::size_t, names_of(Fate{}).size()> counts_{};
  std::vector<std::int64_t> waits_;
};

}  // namespace seamline::stats
