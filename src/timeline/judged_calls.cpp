#include "timeline/judged_calls.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "ledger/ledger.h"

namespace seamline::timeline {
namespace {

using history::Turn;

constexpr json::Limits kDetailLimits{.depth = 2048};

// A held call leaves only our notice, which needn't name its approval. Null if there is none.
const Turn* notice_of(const JudgedCall& call, const std::vector<const Turn*>& turns) {
  const auto remoteness = [&](const Turn* turn) {
    return std::pair(!text::contains(turn->text, call.approval.str()),
                     std::chrono::abs(turn->at - call.at));
  };
  const Turn* nearest = nullptr;
  for (const Turn* turn : turns) {
    if (turn->own_text().size() == turn->text.size()) continue;
    if (nearest == nullptr || remoteness(turn) < remoteness(nearest)) nearest = turn;
  }
  return nearest;
}

// The turns that share a call's number, oldest first.
const Turn* turn_of(const JudgedCall& call, const std::vector<const Turn*>& turns) {
  const bool is_held = call.outcome == "held";
  if (const Turn* notice = is_held ? notice_of(call, turns) : nullptr) return notice;
  const Turn* latest = nullptr;
  for (const Turn* turn : turns) {
    const bool made_it =
        std::ranges::count(turn->calls, call.details["call_id"].text(), &history::Call::id) > 0;
    if (!is_held && made_it && turn->role == history::Role::assistant) return turn;
    if (latest == nullptr || turn->at <= call.at) latest = turn;
  }
  return latest;
}

// A request that is sent again is held again, in the same turn and for the same approval.
void drop_resent(std::vector<JudgedCall>& calls) {
  std::set<std::pair<ApprovalId, const Turn*>> seen;
  std::vector<JudgedCall> kept;
  for (JudgedCall& call : calls) {
    if (call.outcome != "held" || call.approval.empty() ||
        seen.emplace(call.approval, call.turn).second) {
      kept.push_back(std::move(call));
    }
  }
  calls = std::move(kept);
}

// A call that passes by a grant spends its approval, and its verdict doesn't name that.
void link_runs_by_grant(std::vector<JudgedCall>& calls) {
  std::map<std::pair<std::string, std::string>, ApprovalId> awaited;
  for (JudgedCall& call : calls) {
    const bool is_spent = call.status == access::ApprovalStatus::spent;
    if (!is_spent && awaited.empty()) continue;
    const std::pair same(std::string(call.details["tool"].text()),
                         json::canonical(call.details["arguments"]));
    if (call.outcome == "held") {
      if (is_spent) awaited[same] = call.approval;
    } else if (auto earlier = awaited.extract(same); earlier && call.approval.empty()) {
      call.approval = earlier.mapped();
      call.status = access::ApprovalStatus::spent;
    }
  }
}

}  // namespace

std::vector<JudgedCall> judged_calls(const Services& services, store::Reader& reader,
                                     const ledger::ConversationCopy& recorded) {
  const ledger::Header& header = recorded.header;
  std::map<ApprovalId, access::Approval> approvals;
  for (access::Approval& approval : services.approvals.list(
           reader, {.user = header.user, .scope = header.id.str(), .limit = INT64_MAX})) {
    approvals.emplace(approval.id, std::move(approval));
  }

  std::vector<JudgedCall> calls;
  std::set<ApprovalId> held;
  const auto records = services.log.list(
      reader, {.user = header.user, .subject = header.id.str(), .limit = INT64_MAX});
  for (const audit::Record& record : records | std::views::reverse) {
    if (record.entry.action != "call.judge" || !record.intact) continue;
    const auto details = json::Document::parse(record.details, kDetailLimits);
    if (!details) continue;
    const ApprovalId approval((*details)["approval_id"].text());
    held.insert(approval);
    calls.push_back({record.entry.outcome, record.entry.at, *details, nullptr, approval});
  }
  // A request that stays open while someone decides has no verdict in the log yet.
  for (const auto& [id, approval] : approvals) {
    if (held.contains(id) || approval.kind != access::ApprovalKind::call) continue;
    if (const auto details = json::Document::parse(approval.details, kDetailLimits)) {
      calls.push_back({"held", approval.created_at, *details, nullptr, id});
    }
  }

  std::map<std::int64_t, std::vector<const Turn*>> by_number;
  for (const Turn* turn : recorded.conversation.turns()) {
    if (!turn->aside) by_number[turn->number].push_back(turn);
  }
  for (JudgedCall& call : calls) {
    call.turn = turn_of(call, by_number[call.details["turn"].integer().value_or(0)]);
    if (const auto found = approvals.find(call.approval); found != approvals.end()) {
      call.status = found->second.status;
    }
  }
  drop_resent(calls);
  link_runs_by_grant(calls);
  return calls;
}

}  // namespace seamline::timeline
