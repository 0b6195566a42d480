#include "incident/remedies.h"

#include <fmt/core.h>

#include "base/fields.h"
#include "ledger/ledger.h"

namespace seamline::incident {
namespace {

using access::ApprovalStatus;

tl::unexpected<Error> moved_on(const Step& step) {
  return fail(ErrorKind::conflict,
              fmt::format("{} changed meanwhile, so nothing was revoked; try again", step.id),
              "stale");
}

}  // namespace

// A marker is one more row of the conversation, which every process reads before it sends it on.
bool Remedies::mark(const Step& step, bool is_revoked) {
  const auto row = ledger::queries::conversation_by_id(transaction_, step.conversation);
  const auto header = row ? ledger::unseal(services_.store.codec(), *row) : std::nullopt;
  if (!header) return false;
  const auto status = is_revoked ? history::TurnStatus::revoked : history::TurnStatus::restored;
  history::Turn marker{.parent = history::TurnId(step.id),
                       .aside = true,
                       .number = step.turn.value_or(0),
                       .at = services_.store.now(),
                       .status = status,
                       .digest = sha256(pack(status, revocation_, step.id))};
  marker.id = history::id_for(header->id, marker);
  const history::TurnPtr stored = std::make_shared<history::Turn>(std::move(marker));
  services_.ledger.append(transaction_, *header, {&stored, 1});
  return true;
}

Result<> Remedies::change_memory(const Step& step, std::int64_t expected, std::int64_t to_version,
                                 std::string reason, std::string code) {
  const auto outcome = memory::Writer::of(principal_).and_then([&](const memory::Writer& writer) {
    return services_.memories.submit(
        transaction_, writer,
        {.action = to_version > 0 ? memory::Action::rollback : memory::Action::quarantine,
         .id = MemoryId(step.id),
         .to_version = to_version,
         .expected_version = expected,
         .reason = std::move(reason),
         .reason_code = std::move(code)});
  });
  if (!outcome) return fail(outcome.error());
  if (outcome->status == memory::WriteStatus::applied) return {};
  return fail(
      ErrorKind::forbidden,
      fmt::format("{} cannot be changed, so nothing was revoked: {}", step.id, outcome->reason),
      "immutable_key");
}

bool Remedies::set_withdrawn(const Step& step, bool withdrawn, std::string_view reason) {
  auto grant = services_.grants.find(transaction_, GrantId(step.id));
  if (!grant || grant->withdrawn == withdrawn) return false;
  services_.grants.set_withdrawn(transaction_, *grant, withdrawn, principal_.label(), reason);
  return true;
}

Result<> Remedies::apply(const Step& step, std::int64_t clean_version) {
  switch (step.remedy) {
    case Remedy::none:
      return {};
    case Remedy::withhold:
      return mark(step, true) ? Result<>() : moved_on(step);
    case Remedy::roll_back:
    case Remedy::quarantine:
      return change_memory(step, step.version, clean_version, reason(), "revocation");
    case Remedy::withdraw:
      return set_withdrawn(step, true, reason()) ? Result<>() : moved_on(step);
    case Remedy::reject:
      break;
  }
  auto approval = services_.approvals.find(transaction_, ApprovalId(step.id));
  // A change to a memory goes stale when this same revocation rolls that memory back.
  if (approval && approval->status == ApprovalStatus::stale) return {};
  if (!approval || name_of(approval->status) != step.state) return moved_on(step);
  services_.approvals.settle(transaction_, *approval, ApprovalStatus::rejected, principal_.label(),
                             reason());
  return {};
}

bool Remedies::undo(const Step& step) {
  const std::string undoing = "undoing " + reason();
  switch (step.remedy) {
    case Remedy::none:
      return true;
    case Remedy::withhold:
      return mark(step, false);
    case Remedy::roll_back:
    case Remedy::quarantine:
      return change_memory(step, step.version + 1, step.version, undoing, "revocation_undone")
          .has_value();
    case Remedy::withdraw: {
      // Somebody who gave the grant again and then withdrew it has decided for themselves.
      const auto last = services_.log.list(transaction_, {.subject = step.id, .limit = 1});
      return !last.empty() && last.front().reason == reason() &&
             set_withdrawn(step, false, undoing);
    }
    case Remedy::reject:
      break;
  }
  // It waits again even if it had been approved, since whoever undoes this may be no approver.
  auto approval = services_.approvals.find(transaction_, ApprovalId(step.id));
  if (!approval || approval->status != ApprovalStatus::rejected ||
      approval->expires_at <= services_.store.now()) {
    return false;
  }
  services_.approvals.settle(transaction_, *approval, ApprovalStatus::pending, principal_.label(),
                             undoing);
  return true;
}

}  // namespace seamline::incident
