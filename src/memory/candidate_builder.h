#pragma once

#include <optional>
#include <string_view>

#include "memory/claim_index.h"
#include "memory/gate.h"
#include "memory/reader.h"

namespace seamline::memory {

// Finds the entries that a change concerns, and works out what it would make of them. It writes
// nothing. Thread-safe.
class CandidateBuilder {
 public:
  CandidateBuilder(const MemoryReader& memories, const Entries& entries, const ClaimIndex& claims,
                   const WriteGate& gate, const policy::MemoryRules& rules)
      : memories_(memories), entries_(entries), claims_(claims), gate_(gate), rules_(rules) {}

  Result<Candidate> prepare(store::Reader& reader, const Writer& writer,
                            const Change& change) const;
  // From an approval's payload. Nothing if any entry that it names has moved on.
  std::optional<Candidate> resume(store::Reader& reader, std::string_view payload) const;

 private:
  Result<Candidate> prepare_write(store::Reader& reader, const Writer& writer,
                                  const Change& change) const;
  Result<Candidate> prepare_by_id(store::Reader& reader, const Writer& writer,
                                  const Change& change) const;
  void match_by_claims(store::Reader& reader, const Writer& writer, Candidate& candidate) const;
  Result<Version> source_of_rollback(store::Reader& reader, const Entry& entry,
                                     std::int64_t number) const;
  Result<Candidate> prepare_merge(store::Reader& reader, const Writer& writer, const Change& change,
                                  const Entry& target) const;

  const MemoryReader& memories_;
  const Entries& entries_;
  const ClaimIndex& claims_;
  const WriteGate& gate_;
  const policy::MemoryRules& rules_;
};

}  // namespace seamline::memory
