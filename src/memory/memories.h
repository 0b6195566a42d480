#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "access/approvals.h"
#include "audit/log.h"
#include "language/secrets.h"
#include "memory/candidate_builder.h"
#include "memory/change.h"
#include "memory/entries.h"
#include "memory/gate.h"
#include "memory/reader.h"
#include "memory/writer.h"
#include "policy/policy.h"
#include "store/store.h"

namespace seamline::memory {

// What a person may set without writing a version. What is left out stays.
struct EntrySettings {
  std::optional<bool> always_recalled;
  std::optional<Time> expires_at;  // Time::max() is never.
  std::string reason;
};

// Changes every user's memories, through the write gate. Secrets are masked in all that it returns.
// Thread-safe.
class Memories {
 public:
  Memories(store::Store& store, audit::Log& log, access::Approvals& approvals,
           const policy::MemoryRules& rules, language::SecretScanner secrets);
  Memories(const Memories&) = delete;
  Memories& operator=(const Memories&) = delete;

  // Judges a change, and applies it, asks the user or blocks it. After an error nothing is changed.
  Result<Outcome> submit(const Writer& writer, const Change& change);
  Result<Outcome> submit(store::Transaction& transaction, const Writer& writer,
                         const Change& change);

  // Logs what submit() would do, and changes nothing.
  void observe(const Writer& writer, const Change& change);

  // Approves and applies a change that waits. The caller has checked that `approver` may decide it.
  // If the memory has moved on, settles the approval as stale and fails with the code `stale`.
  Result<Entry> carry_out(store::Transaction& transaction, access::Approval& approval,
                          const access::Principal& approver, std::string_view reason);

  Result<Entry> adjust(const access::Principal& principal, const MemoryId& id,
                       const EntrySettings& settings);
  Result<Entry> adjust(store::Transaction& transaction, const access::Principal& principal,
                       const MemoryId& id, const EntrySettings& settings);

  // Removes an expired entry for good, if its namespace has a lifetime.
  void discard_if_temporary(store::Transaction& transaction, const MemoryId& id);
  // Removes any entry for good, with its versions, and past the gate.
  void discard(store::Transaction& transaction, const Entry& entry, std::string by,
               std::string reason);

  // Asked before a user or a conversation writes a value. An error refuses the write. Set it before
  // the first.
  void limit_with(std::function<Result<>(const UserName&)> admit) { admit_ = std::move(admit); }
  // Given each entry as it is saved or removed, in the same transaction. Set it before the first.
  using Indexer = std::function<void(store::Transaction&, const Entry&)>;
  void index_with(Indexer indexer) { indexer_ = std::move(indexer); }

  const MemoryReader& reader() const { return reader_; }
  // These two check nobody's rights, and mask nothing.
  const Entries& entries() const { return entries_; }
  const ClaimIndex& claims() const { return claims_; }

 private:
  std::optional<Time> expiry_of(const Candidate& candidate, Time now) const;
  Result<> check_quota(store::Reader& reader, const Candidate& candidate) const;
  std::optional<Candidate> waiting_twin(store::Reader& reader, const Candidate& candidate) const;
  Result<Outcome> ask(store::Transaction& transaction, const Candidate& candidate,
                      const Verdict& verdict);
  Entry apply(store::Transaction& transaction, Candidate candidate, const ApprovalId& approval);
  void index(store::Transaction& transaction, const std::optional<Entry>& current,
             const Entry& next) const;
  void retire_approvals(store::Transaction& transaction, const Entry& entry);

  store::Store& store_;
  audit::Log& log_;
  access::Approvals& approvals_;
  policy::MemoryRules rules_;
  language::SecretScanner secrets_;
  WriteGate gate_;
  Entries entries_;
  ClaimIndex claims_;
  MemoryReader reader_;
  CandidateBuilder candidates_;
  std::function<Result<>(const UserName&)> admit_;
  Indexer indexer_;
};

}  // namespace seamline::memory
