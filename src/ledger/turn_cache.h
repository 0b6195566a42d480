#pragma once

#include "base/lru_cache.h"
#include "ledger/rows.h"

namespace seamline::ledger {

// Spares decoding the rows that this process has just written. Thread-safe.
class TurnCache {
 public:
  explicit TurnCache(const store::Codec& codec) : codec_(codec) {}

  void remember(const queries::TurnRow& row, const history::TurnPtr& turn);
  // Null if the row was edited, unless the turn that was stored there is still remembered.
  history::TurnPtr turn_in(const queries::TurnRow& row);
  void forget_idle() { turns_.forget_idle(); }

 private:
  static constexpr std::size_t kBytes = std::size_t{16} << 20;

  const store::Codec& codec_;
  LruCache<std::string, const history::Turn> turns_{kBytes};
};

}  // namespace seamline::ledger
