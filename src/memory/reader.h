#pragma once

#include <vector>

#include "language/secrets.h"
#include "memory/entries.h"
#include "memory/writer.h"

namespace seamline::memory {

// Reads the memories that a principal may see, with secrets masked. Thread-safe.
class MemoryReader {
 public:
  MemoryReader(store::Store& store, const Entries& entries, const language::SecretScanner& secrets)
      : store_(store), entries_(entries), secrets_(secrets) {}

  // What the principal may not read is not_found.
  Result<Entry> find(const access::Principal& principal, const MemoryId& id) const;
  Result<EntryWithHistory> find_with_history(const access::Principal& principal,
                                             const MemoryId& id) const;
  // Newest first. A guest gets only its own namespace, and only an admin may leave the user out.
  Result<std::vector<Entry>> list(const access::Principal& principal, EntryQuery query) const;

  // As find(), but not masked.
  Result<Entry> find_for(store::Reader& reader, const Writer& writer, const MemoryId& id) const;
  Entry masked(Entry entry) const;
  Version masked(Version version) const;

 private:
  store::Store& store_;
  const Entries& entries_;
  const language::SecretScanner& secrets_;
};

}  // namespace seamline::memory
