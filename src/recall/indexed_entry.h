#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "memory/entry.h"
#include "recall/embedder.h"

namespace seamline::recall {

// 64 bits of a keyed hash that covers the user.
using Hash = std::uint64_t;

// An embedding at one byte a dimension. Only its direction is kept.
struct Direction {
  std::vector<std::int8_t> parts;
  float length = 0;

  static Direction of(const Embedding& embedding);
  static Direction of(std::vector<std::int8_t> parts);
  // 0 unless both have the same dimensions.
  float cosine(const Direction& other) const;
};

// What the index knows of an entry. It holds no text.
struct IndexedEntry {
  struct Term {
    Hash hash = 0;
    std::uint8_t count = 0;  // 0 marks a topic.
  };

  memory::Trust trust = memory::Trust::low;
  bool always_recalled = false;
  Time expires_at = Time::max();
  Hash name_space = 0;
  Hash session = 0;         // 0 if it has none.
  std::vector<Term> terms;  // By hash.
  Direction direction;

  bool has(Hash term) const;
};

std::string encode(const IndexedEntry& entry);
// Nothing if the bytes are malformed: no anchor covers them.
std::optional<IndexedEntry> decode_indexed(std::string_view bytes);

}  // namespace seamline::recall
