#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "memory/entry.h"

namespace seamline::recall {

inline constexpr std::size_t kMaxQueryBytes = std::size_t{64} * 1024;

struct RecallQuery {
  UserName user;
  std::string text;
  std::size_t limit = 10;
  std::string name_space;  // Empty searches all.
  // For a model that didn't ask: leaves out weak matches, and adds the entries that are always
  // recalled beyond the limit. Otherwise those take up to half of it.
  bool for_prompt = false;
  bool words_only = false;  // Calls no endpoint.
};

// Why an entry was recalled.
struct Match {
  std::vector<std::string> words;  // As the query has them.
  std::vector<std::string> topics;
  std::optional<int> similarity_percent;  // The cosine of their embeddings.
  MemoryId beside;  // A better match that was written next to it, in the same session.
  bool always_recalled = false;
};

struct Hit {
  memory::Entry entry;
  Match why;
};

struct Recalled {
  std::vector<Hit> hits;  // Best first.
  bool is_hybrid = false;
  std::string degraded;  // Why embeddings were configured, yet didn't cover every memory.
};

// Two entries that say much the same.
struct Duplicate {
  memory::Entry older;
  memory::Entry newer;
  int similarity_percent = 0;  // The share of their words that both have.
};

json::Object to_json(const Recalled& recalled);

}  // namespace seamline::recall
