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

static Result<> check_is_approver(const Principal& principal, const Approval& approval) {
  if (!principal.can_approve()) {
    return fail(ErrorKind::forbidden,
                fmt::format("the role {} cannot decide approvals", name_of(principal.role)));
  }
  if (!may_see(principal, approval)) return fail(no_such_approval(approval.id));
  if (principal.role == Role::user && approval.approver == policy::Approver::reviewer) {
    return fail(ErrorKind::forbidden, "policy sends this call to a reviewer", "for_reviewer");
  }
  return {};
}

Result<> check_may_take_back(const Principal& principal, const Approval& approval,
                             ApprovalStatus made, Time now) {
  if (auto allowed = check_is_approver(principal, approval); !allowed) return allowed;
  const auto refuse = [&](std::string_view why, std::string_view code) {
    return fail(ErrorKind::conflict, fmt::format("{} {}", approval.id.str(), why),
                std::string(code));
  };
  if (approval.status != made) {
    return refuse(fmt::format("is {}, and not {}", name_of(approval.status), name_of(made)),
                  name_of(approval.status));
  }
  if (made == ApprovalStatus::approved) {
    if (approval.kind == ApprovalKind::call) return {};
    return refuse("was applied; roll the memory back", "applied");
  }
  if (approval.expires_at <= now) return refuse("has expired", "expired");
  if (principal.is_the_user() && !approval.decided_by.starts_with("user ")) {
    return fail(ErrorKind::forbidden, "an admin or a reviewer rejected this; ask them to reopen it",
                "rejected_by_another");
  }
  return {};
}

Result<> check_may_decide(const Principal& principal, const Approval& approval) {
  if (auto allowed = check_is_approver(principal, approval); !allowed) return allowed;
  if (approval.status != ApprovalStatus::pending) {
    return fail(
        ErrorKind::conflict,
        fmt::format("{} no longer waits: it is {}", approval.id.str(), name_of(approval.status)),
        std::string(name_of(approval.status)));
  }
  return {};
}

}  // namespace seamline::access
