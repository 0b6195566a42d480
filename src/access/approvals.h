#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "access/approval.h"
#include "audit/log.h"
#include "audit/verifier.h"

namespace seamline::access {

namespace queries {
struct ApprovalRow;
}

struct ApprovalQuery {
  std::optional<UserName> user;
  std::optional<ApprovalKind> kind;
  std::optional<ApprovalStatus> status;
  std::string scope;
  std::optional<std::int64_t> before;  // A position.
  std::size_t limit = 100;
};

// The queue of what waits. A row that was edited, or put back to an older state, is never
// returned. Thread-safe.
class Approvals {
 public:
  Approvals(store::Store& store, audit::Log& log, policy::ApprovalRules rules,
            language::SecretScanner secrets);

  // `identity` says what makes two questions the same, and is stored only as a keyed hash. While
  // the same question waits, or is rejected and not yet expired, that one is returned. Fails only
  // with over_quota. Secrets are masked, apart from the payload's, which is then encrypted.
  Result<Approval> ask(store::Transaction& transaction, const Question& question,
                       std::string_view identity);
  // Stores and logs a new status. It checks nothing: see check_may_decide.
  void settle(store::Transaction& transaction, Approval& approval, ApprovalStatus status,
              std::string_view by, std::string_view reason);

  std::optional<Approval> find(store::Reader& reader, const ApprovalId& id) const;
  std::optional<Approval> latest(store::Reader& reader, const UserName& user,
                                 std::string_view identity) const;
  // Newest first.
  std::vector<Approval> list(store::Reader& reader, const ApprovalQuery& query) const;

  void check(store::Reader& reader, audit::Verifier& verifier) const;

 private:
  std::optional<Approval> open(store::Reader& reader, const queries::ApprovalRow& row) const;
  std::string save(store::Transaction& transaction, const Approval& approval);
  std::string match_key_of(const UserName& user, std::string_view identity) const;

  store::Store& store_;
  audit::Log& log_;
  policy::ApprovalRules rules_;
  language::SecretScanner secrets_;
};

}  // namespace seamline::access
