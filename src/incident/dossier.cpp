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
constexpr std::size_t kTitleChars = 80;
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
  for (const Turn* turn : dossier.conversation.turns()) {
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

std::string title_of(const history::Conversation& conversation,
                     const language::SecretScanner& secrets) {
  std::string_view first;
  for (const Turn* turn : conversation.turns()) {
    if (turn->role != history::Role::user) continue;
    const std::string typed = text::collapse_spaces(turn->own_words());
    if (!text::trim(typed).empty())
      return text::shorten(secrets.mask(text::trim(typed)), kTitleChars);
    for (const history::Segment& segment : turn->segments) {
      if (first.empty() && !segment.is_clients()) first = text::trim(segment.span.of(turn->text));
    }
  }
  return text::shorten(text::collapse_spaces(secrets.mask(first)), kTitleChars);
}

policy::Origin origin_of(const Turn& turn) {
  const auto lowest = std::ranges::max_element(turn.segments, {}, &history::Segment::trust);
  return lowest == turn.segments.end() ? policy::Origin() : lowest->origin;
}

}  // namespace seamline::incident
