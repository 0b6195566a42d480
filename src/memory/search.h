#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/lru_cache.h"
#include "memory/claims.h"
#include "memory/embeddings.h"
#include "memory/entries.h"
#include "memory/recall.h"

namespace seamline::memory {

class Index;

// Finds entries by their words, their meaning, their claims and their use. The tables hold keyed
// hashes and no text, and only point at entries: each is read and verified before it is returned.
// A user's index is kept in memory, and checked against the database at each use. Thread-safe.
class Search {
 public:
  Search(store::Store& store, const Entries& entries, language::SecretScanner secrets,
         const policy::ModelEndpoint& endpoint);

  void update(store::Transaction& transaction, const std::optional<Entry>& current,
              const Entry& next) const;
  // Records that a model was shown the entry.
  static void touch(store::Transaction& transaction, const MemoryId& id, Time time);

  // One look-up, so that a user without memories costs no more than that.
  bool has_any(store::Reader& reader, const UserName& user) const;
  Recalled recall(const RecallQuery& query);
  // `reader` must not be a transaction, whose writes the cache could not take back.
  std::vector<Duplicate> duplicates(store::Reader& reader, const UserName& user, std::size_t limit);

  // All of these give active entries only.
  std::vector<Entry> sharing_a_claim(store::Reader& reader, const UserName& user,
                                     const Statement& statement) const;
  // By when each was last written or recalled: the latest first, and the earliest first.
  std::vector<Entry> last_touched(store::Reader& reader, const UserName& user,
                                  std::size_t limit) const;
  std::vector<Entry> untouched_since(store::Reader& reader, const UserName& user, Time time,
                                     std::size_t limit) const;

  // Drops the indexes that haven't been used since the last call.
  void forget_idle() { cache_.forget_idle(); }
  Embeddings& embeddings() { return embeddings_; }

 private:
  struct Cached;

  Hash hash_of(const UserName& user, std::string_view kind, std::string_view text) const;
  std::string slot_hash(const UserName& user, const Claim& claim) const;
  IndexedEntry indexed(const Entry& entry) const;
  void use_index(store::Reader& reader, const UserName& user,
                 const std::function<void(const Index&)>& use);
  Direction direction_of(const RecallQuery& query, Recalled& recalled);
  std::optional<Entry> find_active(store::Reader& reader, const UserName& user,
                                   const MemoryId& id) const;

  store::Store& store_;
  const Entries& entries_;
  Embeddings embeddings_;
  LruCache<std::string, Cached> cache_;
};

}  // namespace seamline::memory
