#pragma once

#include <memory>
#include <vector>

#include "base/lru_cache.h"
#include "chat_memory/chat.h"
#include "chat_memory/citations.h"

namespace seamline::chat_memory {

// A user's clean, active memories, with secrets masked, the most trusted and then the oldest first.
// Empty if there are too many to show whole.
using SmallMemory = std::vector<memory::Entry>;

// Keeps each user's small memory until their audit log shows a change, so that a request reads one
// row for all of it. Thread-safe.
class SmallMemories {
 public:
  // Null if the user has never had a memory.
  std::shared_ptr<const SmallMemory> of(const Services& services, const UserName& user);
  Vocabularies& vocabularies() { return vocabularies_; }
  void forget_idle() {
    cache_.forget_idle();
    vocabularies_.forget_idle();
  }

 private:
  struct Known {
    audit::Head seen;
    Time expires_at = Time::max();
    std::shared_ptr<const SmallMemory> memory;
    std::size_t bytes = 0;
  };

  LruCache<std::string, const Known> cache_{std::size_t{64} * 1024 * 1024};
  Vocabularies vocabularies_{std::size_t{16} * 1024 * 1024};
};

inline bool is_clean(const memory::Entry& entry) {
  return entry.latest.trust >= memory::Trust::unconfirmed;
}

}  // namespace seamline::chat_memory
