#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "access/principal.h"
#include "store/store.h"

namespace seamline::memory {

// A turn that the extraction model has yet to read. Its text stays in the ledger.
struct ExtractionJob {
  std::string turn;
  ConversationId conversation;
  access::Principal principal;  // Whose request it was, bound to the turn's user.
  std::int64_t attempts = 0;    // The one under way included.
};

// Survives restarts, and is shared by all processes. Thread-safe.
class ExtractionQueue {
 public:
  static constexpr std::int64_t kMaxForEachUser = 1000;

  explicit ExtractionQueue(store::Store& store) : store_(store) {}

  // Returns false if the user has too many waiting.
  bool add(store::Transaction& transaction, const ExtractionJob& job) const;
  bool has_due() const;
  // The job that has been due longest. Nobody else gets it for `lease`.
  std::optional<ExtractionJob> take(std::chrono::milliseconds lease) const;
  void postpone(const ExtractionJob& job, std::chrono::milliseconds delay) const;
  // Returns false if the job is gone: somebody else has finished it, or its user was erased.
  bool finish(store::Transaction& transaction, const ExtractionJob& job) const;

 private:
  store::Store& store_;
};

}  // namespace seamline::memory
