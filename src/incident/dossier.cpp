#include "incident/dossier.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "history/ledger.h"

namespace seamline::incident {
namespace {

using history::Turn;

constexpr std::size_t kConversationsPerQuery = 256;
constexpr json::Limits kDetailLimits{.depth = 2048};

// The turns that share a call's number, oldest first.
const Turn* turn_of(const JudgedCall& call, const std::vector<const Turn*>& turns) {
  const Turn* latest = nullptr;
  for (const Turn* turn : turns) {
    const bool is_held = call.outcome == "held";
    const bool made_it =
        is_held ? !call.approval.empty() && text::contains(turn->text, call.approval.str())
                : std::ranges::count(turn->calls, call.details["call_id"].text(),
                                     &history::Call::id) > 0;
    if (made_it && turn->role == history::Role::assistant) return turn;
    if (latest == nullptr || turn->at <= call.at) latest = turn;
  }
  return latest;
}

}  // namespace

ConversationId conversation_named(guard::Core& core, store::Reader& reader, const UserName& user,
                                  std::string_view name) {
  const ConversationId own = core.ledger().id_of(user.empty() ? UserName("local") : user, name);
  return core.ledger().find(reader, own) ? own : ConversationId(name);
}

Result<Dossier> open_dossier(guard::Core& core, store::Reader& reader,
                             const access::Principal& principal, const ConversationId& id) {
  const auto record = core.ledger().find(reader, id);
  if (!record || !principal.may_name(record->header.user)) {
    return fail(ErrorKind::not_found,
                "no conversation has the id " + text::printable(text::shorten(id.str(), 100)));
  }
  const std::lock_guard lock(record->mutex);
  return Dossier{record->header, record->conversation};
}

Dossier read_dossier(guard::Core& core, store::Reader& reader, const history::Header& header) {
  Dossier dossier{header};
  history::queries::each_turn(reader, header.id, 0, [&](const history::queries::TurnRow& row) {
    if (auto turn = history::unseal(core.store().codec(), row)) {
      dossier.conversation.add(std::make_shared<Turn>(std::move(*turn)));
    }
  });
  return dossier;
}

void each_dossier(guard::Core& core, store::Reader& reader, const std::optional<UserName>& user,
                  const std::function<bool(Dossier&)>& visit, std::optional<std::int64_t> before) {
  for (;;) {
    const auto headers = core.ledger().list(reader, user, before, kConversationsPerQuery);
    if (headers.empty()) return;
    for (const history::Header& header : headers) {
      Dossier dossier = read_dossier(core, reader, header);
      if (!visit(dossier)) return;
    }
    before = headers.back().position;
  }
}

std::vector<JudgedCall> judged_calls(guard::Core& core, store::Reader& reader,
                                     const Dossier& dossier) {
  const history::Header& header = dossier.header;
  std::map<ApprovalId, access::Approval> approvals;
  for (access::Approval& approval : core.approvals().list(
           reader, {.user = header.user, .scope = header.id.str(), .limit = INT64_MAX})) {
    approvals.emplace(approval.id, std::move(approval));
  }

  std::vector<JudgedCall> calls;
  std::set<ApprovalId> held;
  const auto records = core.log().list(
      reader, {.user = header.user, .subject = header.id.str(), .limit = INT64_MAX});
  for (const audit::Record& record : records | std::views::reverse) {
    if (record.entry.action != "call.judge" || !record.intact) continue;
    const auto details = json::Document::parse(record.details, kDetailLimits);
    if (!details) continue;
    const ApprovalId approval((*details)["approval_id"].text());
    // A request that is sent again is held again, for the same approval.
    const bool is_known = !approval.empty() && !held.insert(approval).second;
    if (is_known && record.entry.outcome == "held") continue;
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
  for (const Turn* turn : dossier.conversation.turns()) {
    if (!turn->aside) by_number[turn->number].push_back(turn);
  }
  for (JudgedCall& call : calls) {
    call.turn = turn_of(call, by_number[call.details["turn"].integer().value_or(0)]);
    if (const auto found = approvals.find(call.approval); found != approvals.end()) {
      call.status = found->second.status;
    }
  }
  return calls;
}

policy::Origin origin_of(const Turn& turn) {
  const auto lowest = std::ranges::max_element(turn.segments, {}, &history::Segment::trust);
  return lowest == turn.segments.end() ? policy::Origin() : lowest->origin;
}

}  // namespace seamline::incident
