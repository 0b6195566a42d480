#pragma once

#include <mutex>
#include <vector>

#include "history/passages.h"
#include "ledger/turn_cache.h"

namespace seamline::ledger {

// An index of each user's recent turns, checked against the database at each use. Thread-safe.
class RecentPassages {
 public:
  RecentPassages(const store::Codec& codec, TurnCache& turns);

  // The passages of `text` that somebody without authority wrote first, in the user's recent
  // turns or in `unstored`.
  std::vector<history::Passages::Found> find(store::Reader& reader, const UserName& user,
                                             std::string_view text,
                                             const history::Passages& unstored);
  void forget_idle() { indexes_.forget_idle(); }

 private:
  struct Index {
    std::mutex mutex;
    history::Passages passages;
    std::int64_t position = 0;
    std::string anchor;  // Of the row at that position; empty if none was read yet.
  };

  bool catch_up(store::Reader& reader, const Owner& owner, Index& index);

  const store::Codec& codec_;
  TurnCache& turns_;
  LruCache<std::string, Index> indexes_;
};

}  // namespace seamline::ledger
