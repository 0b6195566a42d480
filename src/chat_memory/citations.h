#pragma once

#include <string_view>

#include "base/lru_cache.h"
#include "history/turn.h"
#include "memory/terms.h"

namespace seamline::chat_memory {

// The words of memories, by their text.
using Vocabularies = LruCache<std::string, const memory::Vocabulary>;

// Tells which memories an answer used: those whose id it gives, and those whose words it repeats.
class Citations {
 public:
  Citations(std::string_view question, std::string_view answer, Vocabularies& known);

  // One that didn't match the question was shown with all the others, so it takes more to count.
  bool includes(const history::Note& memory, bool has_matched);

 private:
  std::string_view question_;
  std::string_view answer_;
  Vocabularies& known_;
  memory::Vocabulary answered_;
  std::optional<memory::Vocabulary> asked_;
};

}  // namespace seamline::chat_memory
