#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memory/claims.h"
#include "memory/entries.h"

namespace seamline::memory {

// Finds the entries that a statement may contradict. Its table holds keyed hashes and no text.
// Thread-safe.
class ClaimIndex {
 public:
  ClaimIndex(store::Store& store, const Entries& entries) : store_(store), entries_(entries) {}

  void update(store::Transaction& transaction, const std::optional<Entry>& current,
              const Entry& next) const;
  // Active entries, the newest first.
  std::vector<Entry> sharing_a_claim(store::Reader& reader, const UserName& user,
                                     const Statement& statement) const;

 private:
  std::string slot_hash(const UserName& user, const Claim& claim) const;

  store::Store& store_;
  const Entries& entries_;
};

}  // namespace seamline::memory
