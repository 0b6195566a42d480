#include "guard/decisions.h"

namespace seamline::guard {

Result<Decision> decide(Core& core, const access::Principal& principal, const ApprovalId& id,
                        bool approve, std::string_view reason) {
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  return core.store().database().write([&](store::Transaction& transaction) -> Result<Decision> {
    auto approval = core.approvals().find(transaction, id);
    if (!approval) return fail(access::no_such_approval(id));
    if (auto allowed = access::check_may_decide(principal, *approval); !allowed) {
      return fail(allowed.error());
    }
    if (approve && approval->kind == access::ApprovalKind::memory) {
      auto entry = core.memories().carry_out(transaction, *approval, principal, reason);
      if (!entry) return fail(entry.error());
      return Decision{std::move(*approval), std::move(*entry)};
    }
    core.approvals().settle(
        transaction, *approval,
        approve ? access::ApprovalStatus::approved : access::ApprovalStatus::rejected,
        principal.label(), reason);
    return Decision{std::move(*approval)};
  });
}

}  // namespace seamline::guard
