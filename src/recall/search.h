#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/lru_cache.h"
#include "memory/entries.h"
#include "recall/embeddings.h"
#include "recall/recall.h"

namespace seamline::recall {

class Index;

// Finds entries by their words, their meaning and their use. The tables hold keyed
// hashes and no text, and only point at entries: each is read and verified before it is returned.
// A user's index is kept in memory, and checked against the database at each use. Thread-safe.
class Search {
 public:
  Search(store::Store& store, const memory::Entries& entries, language::SecretScanner secrets,
         const policy::ModelEndpoint& endpoint);

  void update(store::Transaction& transaction, const memory::Entry& next) const;
  // Records that a model was shown the entry.
  static void touch(store::Transaction& transaction, const MemoryId& id, Time time);

  // One look-up, so that a user without memories costs no more than that.
  bool has_any(store::Reader& reader, const UserName& user) const;
  Recalled recall(const RecallQuery& query);
  // `reader` must not be a transaction, whose writes the cache could not take back.
  std::vector<Duplicate> duplicates(store::Reader& reader, const UserName& user, std::size_t limit);

  // Active entries, by when each was last written or recalled: the latest first, and the earliest
  // first.
  std::vector<memory::Entry> last_touched(store::Reader& reader, const UserName& user,
                                          std::size_t limit) const;
  std::vector<memory::Entry> untouched_since(store::Reader& reader, const UserName& user, Time time,
                                             std::size_t limit) const;

  // Drops the indexes that haven't been used since the last call.
  void forget_idle() { cache_.forget_idle(); }
  Embeddings& embeddings() { return embeddings_; }

 private:
  struct Cached;

  Hash hash_of(const UserName& user, std::string_view kind, std::string_view text) const;
  IndexedEntry indexed(const memory::Entry& entry) const;
  void use_index(store::Reader& reader, const UserName& user,
                 const std::function<void(const Index&)>& use);
  Direction direction_of(const RecallQuery& query, Recalled& recalled);

  store::Store& store_;
  const memory::Entries& entries_;
  Embeddings embeddings_;
  LruCache<std::string, Cached> cache_;
};

}  // namespace seamline::recall
