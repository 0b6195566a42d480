#include "guard/decisions.h"

#include "guard/held_call.h"

namespace seamline::guard {
namespace {

Result<access::Approval> find_to_take_back(Core& core, store::Reader& reader,
                                           const access::Principal& principal, const ApprovalId& id,
                                           access::ApprovalStatus made) {
  auto approval = core.approvals().find(reader, id);
  if (!approval) return fail(access::no_such_approval(id));
  return access::check_may_take_back(principal, *approval, made, core.store().now()).map([&] {
    return std::move(*approval);
  });
}

bool has_memory_moved_on(Core& core, store::Reader& reader, const access::Approval& approval) {
  if (approval.kind != access::ApprovalKind::memory || approval.scope.empty()) return false;
  const auto entry = core.memories().entries().find(reader, MemoryId(approval.scope));
  const auto details = json::Document::parse(approval.details);
  return !entry || !details || (*details)["replaces_version"].integer() != entry->latest.number;
}

}  // namespace

Result<access::Approval> withdraw_approval(Core& core, const access::Principal& principal,
                                           const ApprovalId& id, std::string_view reason) {
  using enum access::ApprovalStatus;
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  return core.store().database().write([&](store::Transaction& transaction) {
    auto approval = find_to_take_back(core, transaction, principal, id, approved);
    if (!approval) return approval;
    core.approvals().settle(transaction, *approval, rejected, principal.label(), reason);
    for (access::Grant& grant : core.grants().list(transaction, approval->user)) {
      if (grant.approval != id || grant.withdrawn) continue;
      core.grants().set_withdrawn(transaction, grant, true, principal.label(), reason);
    }
    return approval;
  });
}

Result<access::Approval> reopen_approval(Core& core, const access::Principal& principal,
                                         const ApprovalId& id, std::string_view reason) {
  using enum access::ApprovalStatus;
  if (auto checked = access::check_reason(reason); !checked) return fail(checked.error());
  return core.store().database().write(
      [&](store::Transaction& transaction) -> Result<access::Approval> {
        auto approval = find_to_take_back(core, transaction, principal, id, rejected);
        if (!approval) return approval;
        if (has_memory_moved_on(core, transaction, *approval)) {
          return fail(ErrorKind::conflict, "the memory has changed since this was rejected",
                      "stale");
        }
        core.approvals().settle(transaction, *approval, pending, principal.label(), reason);
        return approval;
      });
}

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
