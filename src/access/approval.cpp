#include "access/approval.h"

#include <fmt/core.h>

#include "base/enum_names.h"
#include "base/text.h"

namespace seamline::access {

std::string_view rule_of(json::Value details) {
  const json::Value rule = details["rule"];
  return (rule.exists() ? rule : details["findings"].at(0)["rule"]).text();
}

Result<> check_reason(std::string_view reason) {
  constexpr std::size_t kMaxBytes = 4096;
  if (reason.size() > kMaxBytes) {
    return fail(ErrorKind::too_large,
                fmt::format("the reason is longer than {} bytes; shorten it", kMaxBytes),
                "reason_too_long");
  }
  if (!text::is_utf8(reason)) return fail(ErrorKind::invalid, "the reason must be UTF-8 text");
  return {};
}

bool may_see(const Principal& principal, const Approval& approval) {
  if (!principal.may_name(approval.user) || principal.role == Role::operator_) return false;
  if (principal.role == Role::reviewer) return approval.kind == ApprovalKind::call;
  return principal.role != Role::guest;
}

Error no_such_approval(const ApprovalId& id) {
  return {ErrorKind::not_found, "no approval has the id " + text::printable(id.str())};
}

Result<> check_may_decide(const Principal& principal, const Approval& approval) {
  if (!principal.can_approve()) {
    return fail(ErrorKind::forbidden,
                fmt::format("the role {} cannot decide approvals", name_of(principal.role)));
  }
  if (!may_see(principal, approval)) return fail(no_such_approval(approval.id));
  if (principal.role == Role::user && approval.approver == policy::Approver::reviewer) {
    return fail(ErrorKind::forbidden, "policy sends this call to a reviewer", "for_reviewer");
  }
  if (approval.status != ApprovalStatus::pending) {
    return fail(
        ErrorKind::conflict,
        fmt::format("{} no longer waits: it is {}", approval.id.str(), name_of(approval.status)),
        std::string(name_of(approval.status)));
  }
  return {};
}

}  // namespace seamline::access
