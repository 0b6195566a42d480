#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "recall/indexed_entry.h"

namespace seamline::recall {

// A query, hashed.
struct Probe {
  struct Term {
    Hash hash = 0;
    float weight = 1;
  };

  std::vector<Term> terms;
  Direction direction;  // Empty to rank by words alone.
  Hash name_space = 0;  // 0 searches all.
  Time now;
  std::size_t limit = 0;
  bool strong_only = false;  // Leaves out what matches only faintly, or only by its neighbours.
};

struct Ranked {
  MemoryId id;
  std::vector<std::size_t> terms;  // Indexes into the probe's.
  std::optional<float> similarity;
  MemoryId beside;
};

struct Alike {
  MemoryId older;
  MemoryId newer;
  float similarity = 0;
};

// One user's live entries, in memory. Not thread-safe.
class Index {
 public:
  // `sequence` orders entries by when they were first written.
  void put(const MemoryId& id, std::int64_t sequence, IndexedEntry entry);
  void remove(const MemoryId& id);

  // Best first.
  std::vector<Ranked> rank(const Probe& probe) const;
  // Oldest first.
  std::vector<MemoryId> always_recalled(const Probe& probe, std::size_t limit) const;
  // Pairs in one namespace that share most of their words, the most alike first.
  std::vector<Alike> alike(Time now) const;

  std::size_t size() const { return slots_.size(); }
  // An entry that is replaced keeps its space, until the index is built anew.
  std::size_t wasted() const { return documents_.size() - slots_.size(); }
  std::size_t bytes() const { return bytes_; }

 private:
  friend class Ranking;
  using Slot = std::uint32_t;
  using SessionKey = std::pair<Hash, std::int64_t>;  // A session, and a sequence.

  struct Document {
    MemoryId id;
    std::int64_t sequence = 0;
    IndexedEntry entry;
    std::uint32_t length = 0;
  };
  // All that is read of every entry that matches, kept small so that it stays in the CPU's cache.
  struct Summary {
    Time expires_at;  // Time::min() once it is removed.
    Hash name_space = 0;
    float weight = 0;

    bool fits(const Probe& probe) const {
      return expires_at > probe.now && (probe.name_space == 0 || probe.name_space == name_space);
    }
  };
  struct Posting {
    Slot slot = 0;
    std::uint16_t count = 0;
    std::uint16_t length = 0;
  };
  struct Postings {
    std::vector<Posting> all;  // By slot, removed entries included.
    std::size_t live = 0;
  };

  std::vector<Document> documents_;
  std::vector<Summary> summaries_;
  std::unordered_map<std::string, Slot> slots_;
  std::unordered_map<Hash, Postings> postings_;
  std::map<SessionKey, Slot> sessions_;
  std::map<std::int64_t, Slot> always_;
  std::size_t total_length_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace seamline::recall
