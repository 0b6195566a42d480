#pragma once

#include <memory>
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

class Search;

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
  ~Memories();
  Memories(const Memories&) = delete;
  Memories& operator=(const Memories&) = delete;

  // Judges a change, and applies it, asks the user or blocks it. After an error nothing is changed.
  Result<Outcome> submit(const Writer& writer, const Change& change);
  Result<Outcome> submit(store::Transaction& transaction, const Writer& writer,
                         const Change& change);

  // What submit() would say. It writes nothing.
  Result<Verdict> preview(store::Reader& reader, const Writer& writer, const Change& change) const;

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

  const MemoryReader& reader() const { return reader_; }
  // These two check nobody's rights, and mask nothing.
  const Entries& entries() const { return entries_; }
  Search& search() const { return *search_; }

 private:
  std::optional<Time> expiry_of(const Candidate& candidate, Time now) const;
  Result<> check_quota(store::Reader& reader, const Candidate& candidate) const;
  std::optional<Candidate> waiting_twin(store::Reader& reader, const Candidate& candidate) const;
  Result<Outcome> ask(store::Transaction& transaction, const Candidate& candidate,
                      const Verdict& verdict);
  Entry apply(store::Transaction& transaction, Candidate candidate, const ApprovalId& approval);
  void retire_approvals(store::Transaction& transaction, const Entry& entry);

  store::Store& store_;
  audit::Log& log_;
  access::Approvals& approvals_;
  policy::MemoryRules rules_;
  language::SecretScanner secrets_;
  WriteGate gate_;
  Entries entries_;
  std::unique_ptr<Search> search_;
  MemoryReader reader_;
  CandidateBuilder candidates_;
  std::function<Result<>(const UserName&)> admit_;
};

}  // namespace seamline::memory
