#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "access/principal.h"
#include "base/clock.h"
#include "base/json.h"
#include "base/result.h"
#include "policy/policy.h"

namespace seamline::access {

enum class ApprovalKind : std::uint8_t { call, memory };
constexpr auto names_of(ApprovalKind /*unused*/) {
  return std::to_array<std::string_view>({"call", "memory"});
}

// An approved call becomes `spent` when it is released. A change to a memory stays `approved`, or
// is `stale` if the memory moved on first.
enum class ApprovalStatus : std::uint8_t { pending, approved, rejected, spent, expired, stale };
constexpr auto names_of(ApprovalStatus /*unused*/) {
  return std::to_array<std::string_view>(
      {"pending", "approved", "rejected", "spent", "expired", "stale"});
}

// Something that waits for a person's decision.
struct Question {
  UserName user;
  ApprovalKind kind = ApprovalKind::call;
  policy::Approver approver = policy::Approver::user;
  std::string scope;     // The id of its conversation or memory; may be empty. Never users' text.
  std::string asked_by;  // For the record.
  std::string summary;   // One line: what would happen.
  std::string reason;    // Why it waits.
  std::string details;   // A JSON object to show.
  std::string payload;   // What carrying it out needs. Never shown.
};

struct Approval : Question {
  ApprovalId id;
  std::int64_t position = 0;  // For paging.
  std::string match_key;
  ApprovalStatus status = ApprovalStatus::pending;
  Time created_at;
  Time expires_at;
  Time decided_at;  // This and the next two are set once `decided_by` isn't empty.
  std::string decided_by;
  std::string decision_reason;
};

// The rule that held a change or a call, from its `details`. Of a call's, the first.
std::string_view rule_of(json::Value details);

// For the reason that a person gives for a decision or a change.
Result<> check_reason(std::string_view reason);

bool may_see(const Principal& principal, const Approval& approval);
// not_found if the principal may not see it, forbidden if it isn't theirs to decide, and conflict
// if it no longer waits.
Result<> check_may_decide(const Principal& principal, const Approval& approval);
// The same for taking back the decision `made`: the approval of a call that hasn't run, or a
// rejection that hasn't expired. A user can reverse only their own rejection.
Result<> check_may_take_back(const Principal& principal, const Approval& approval,
                             ApprovalStatus made, Time now);
Error no_such_approval(const ApprovalId& id);

}  // namespace seamline::access
