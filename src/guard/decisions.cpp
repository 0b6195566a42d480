#include "guard/decisions.h"

#include "guard/held_call.h"

namespace seamline::guard {

Result<Decision> decide(Core& core, const access::Principal& principal, const ApprovalId& id,
                        bool approve, std::string_view reason, Extent extent) {
  const bool grants = extent != Extent::once;
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  return core.store().database().write([&](store::Transaction& transaction) -> Result<Decision> {
    auto approval = core.approvals().find(transaction, id);
    if (!approval) return fail(access::no_such_approval(id));
    if (auto allowed = access::check_may_decide(principal, *approval); !allowed) {
      return fail(allowed.error());
    }
    const HeldCall call = approval->kind == access::ApprovalKind::call
                              ? decode_held_call(approval->payload)
                              : HeldCall();
    if (grants && (!approve || call.grantable.empty())) {
      return fail(ErrorKind::invalid,
                  "this was not held for a value that can always be allowed; approve it once",
                  "not_grantable");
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
    Decision decision{*approval};
    for (std::size_t index = 0; grants && index < call.grantable.size(); ++index) {
      const auto& [argument, value] = call.grantable[index];
      decision.grants.push_back(
          core.grants().give(transaction, {.user = approval->user,
                                           .tool = call.tool,
                                           .argument = argument,
                                           .value = value,
                                           .conversation = ConversationId(approval->scope),
                                           .approval = id,
                                           .given_by = principal.label(),
                                           .is_for_conversation = extent == Extent::conversation}));
    }
    return decision;
  });
}

}  // namespace seamline::guard
