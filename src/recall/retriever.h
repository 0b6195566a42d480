#pragma once

#include <chrono>
#include <vector>

#include "memory/memories.h"
#include "recall/search.h"

namespace seamline::recall {

// Searches the memories that a principal may see, with secrets masked. Thread-safe.
class Retriever {
 public:
  // It indexes what `memories` writes from now on.
  Retriever(store::Store& store, memory::Memories& memories, const policy::MemoryRules& rules,
            const language::SecretScanner& secrets);

  // It may call the embeddings endpoint, so it must not run inside a transaction.
  Result<Recalled> recall(const access::Principal& principal, RecallQuery query);
  // The most alike first.
  Result<std::vector<Duplicate>> duplicates(const access::Principal& principal,
                                            const UserName& user, std::size_t limit);
  // Entries that were neither changed nor recalled for policy's `stale_after`, the oldest first.
  Result<std::vector<memory::Entry>> stale(const access::Principal& principal, const UserName& user,
                                           std::size_t limit);

  // It checks nobody's rights, and masks nothing.
  Search& search() { return search_; }

 private:
  store::Store& store_;
  const memory::MemoryReader& reader_;
  const language::SecretScanner& secrets_;
  std::chrono::seconds stale_after_;
  Search search_;
};

}  // namespace seamline::recall
