#pragma once

#include <vector>

#include "language/secrets.h"
#include "memory/entries.h"
#include "memory/recall.h"
#include "memory/writer.h"
#include "policy/policy.h"

namespace seamline::memory {

class Search;

// Reads the memories that a principal may see, with secrets masked. Thread-safe.
class MemoryReader {
 public:
  MemoryReader(store::Store& store, const Entries& entries, Search& search,
               const policy::MemoryRules& rules, const language::SecretScanner& secrets)
      : store_(store), entries_(entries), search_(search), rules_(rules), secrets_(secrets) {}

  // What the principal may not read is not_found.
  Result<Entry> find(const access::Principal& principal, const MemoryId& id) const;
  Result<EntryWithHistory> find_with_history(const access::Principal& principal,
                                             const MemoryId& id) const;
  // Newest first. A guest gets only its own namespace, and only an admin may leave the user out.
  Result<std::vector<Entry>> list(const access::Principal& principal, EntryQuery query) const;

  // It may call the embeddings endpoint, so it must not run inside a transaction.
  Result<Recalled> recall(const access::Principal& principal, RecallQuery query) const;
  // The most alike first.
  Result<std::vector<Duplicate>> duplicates(const access::Principal& principal,
                                            const UserName& user, std::size_t limit) const;
  // Entries that were neither changed nor recalled for policy's `stale_after`, the oldest first.
  Result<std::vector<Entry>> stale(const access::Principal& principal, const UserName& user,
                                   std::size_t limit) const;

  // As find(), but not masked.
  Result<Entry> find_for(store::Reader& reader, const Writer& writer, const MemoryId& id) const;
  Entry masked(Entry entry) const;
  Version masked(Version version) const;

 private:
  store::Store& store_;
  const Entries& entries_;
  Search& search_;
  const policy::MemoryRules& rules_;
  const language::SecretScanner& secrets_;
};

}  // namespace seamline::memory
