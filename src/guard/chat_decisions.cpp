#include "guard/chat_decisions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "guard/codes.h"
#include "guard/exchange.h"
#include "guard/held_call.h"
#include "guard/run.h"

namespace seamline::guard {
namespace {

using access::Approval;
using access::ApprovalKind;
using access::ApprovalStatus;

// Oldest first.
std::vector<Approval> held_calls(Core& core, store::Reader& reader, const Exchange& exchange,
                                 std::optional<ApprovalStatus> status) {
  constexpr std::size_t kRecentHolds = 20;
  auto approvals = core.approvals().list(reader, {.user = exchange.header().user,
                                                  .kind = ApprovalKind::call,
                                                  .status = status,
                                                  .scope = exchange.header().id.str(),
                                                  .limit = kRecentHolds});
  std::ranges::reverse(approvals);
  return approvals;
}

bool belongs_here(const Approval& approval, const Exchange& exchange) {
  if (approval.approver != policy::Approver::user) return false;
  if (approval.kind == ApprovalKind::call) return approval.scope == exchange.header().id.str();
  return std::ranges::any_of(exchange.scene.turns, [&](const history::Turn* turn) {
    return std::ranges::count(turn->notes, approval.id.str(), &history::Note::source) > 0 ||
           turn->tells_of(approval.id.str());
  });
}

struct CodeMatch {
  std::optional<Approval> approval;
  bool is_wrong = false;
};

// Under the user's lock, so that guesses made at once are all counted.
CodeMatch match_code(Core& core, store::Transaction& transaction, Exchange& exchange,
                     std::string_view code) {
  transaction.lock(core.store().codec().owner_of(exchange.header().user));
  const Time void_before = codes_void_before(core, transaction, exchange.header().id);
  bool any_waits = false;
  for (Approval& approval : core.approvals().list(
           transaction,
           {.user = exchange.header().user, .limit = 2 * core.policy().approvals.max_pending})) {
    if (!belongs_here(approval, exchange)) continue;
    any_waits |= approval.status == ApprovalStatus::pending || was_declined_at_prompt(approval);
    if (approval.created_at < void_before ||
        !equal_in_constant_time(text::lower(code_of(core, approval.id)), code)) {
      continue;
    }
    reopen_if_declined_at_prompt(core, transaction, approval);
    return {std::move(approval)};
  }
  if (!any_waits) return {};
  log_wrong_code(core, transaction, exchange.header());
  exchange.codes_void_before = codes_void_before(core, transaction, exchange.header().id);
  return {.is_wrong = true};
}

}  // namespace

std::string decide_in_chat(Core& core, Exchange& exchange) {
  const history::Turn* tip = exchange.takes_codes ? exchange.intake.new_tip() : nullptr;
  auto reply = tip == nullptr ? std::nullopt : read_code_reply(*tip);
  if (!reply) return "";
  const CodeMatch match = core.store().database().write([&](store::Transaction& transaction) {
    return match_code(core, transaction, exchange, reply->code);
  });
  const Language language = language_of(exchange.intake.turns);
  if (!match.approval) return match.is_wrong ? say(language, "decide.wrong_code") : "";

  if (!ways_to_decide(core, exchange, *match.approval).is_grantable) reply->extent = Extent::once;
  if (!decide(core, {access::Role::user, exchange.header().user}, match.approval->id,
              reply->approves, "with the code, in the chat", reply->extent)) {
    return say(language, "decide.stale");
  }
  core.store().database().read(
      [&](store::Reader& reader) { note_decisions(core, reader, exchange); });
  return say(language, !reply->approves                        ? "decide.rejected"
                       : reply->extent == Extent::always       ? "decide.approved_always"
                       : reply->extent == Extent::conversation ? "decide.approved_conversation"
                                                               : "decide.approved");
}

void note_decisions(Core& core, store::Reader& reader, Exchange& exchange) {
  history::Turn* tip = exchange.may_have_holds ? exchange.intake.new_tip() : nullptr;
  if (tip == nullptr || tip->role == history::Role::assistant) return;
  // The last word on each, since a decision can be undone.
  std::map<std::string, std::string> shown;
  for (const history::Turn* turn : exchange.scene.authority) {
    for (const history::Note& note : turn->notes) shown[note.source] = note.text;
  }
  for (const Approval& approval : held_calls(core, reader, exchange, std::nullopt)) {
    const bool is_approved = approval.status == ApprovalStatus::approved;
    // The client tells the model what became of its own prompt.
    if (was_declined_at_prompt(approval) ||
        (!is_approved && approval.status != ApprovalStatus::rejected))
      continue;
    const HeldCall call = decode_held_call(approval.payload);
    std::string news =
        is_approved
            ? fmt::format(
                  "A held call has been approved. To run it, call {} with exactly "
                  "these arguments: {}",
                  call.tool, call.arguments)
            : fmt::format("The held call to {} has been rejected. Do not try it again.", call.tool);
    if (shown[approval.id.str()] != news) {
      tip->notes.push_back({.origin = policy::Origin(policy::Origin::Kind::system),
                            .source = approval.id.str(),
                            .text = std::move(news)});
    }
  }
}

std::vector<history::Call> calls_to_hand_out(Core& core, const Exchange& exchange) {
  const history::Turn* tip = exchange.intake.tip;
  if (!exchange.may_have_holds || tip == nullptr) return {};
  const auto reply = read_code_reply(*tip);
  std::vector<history::Call> calls;
  for (const Approval& approval : core.store().database().read([&](store::Reader& reader) {
         return held_calls(core, reader, exchange, ApprovalStatus::approved);
       })) {
    const auto parsed = json::Document::parse(approval.details);
    const json::Value details = parsed ? parsed->root() : json::Value();
    const bool is_sent_again = details["sole_answer_to"].text() == tip->id.str();
    const bool has_its_code =
        reply && reply->approves && text::lower(code_of(core, approval.id)) == reply->code;
    if (!is_sent_again && !has_its_code) continue;
    HeldCall held = decode_held_call(approval.payload);
    history::Call& call = calls.emplace_back(history::Call{
        std::string(details["call_id"].text()), std::move(held.tool), std::move(held.arguments)});
    const std::lock_guard lock(exchange.record->mutex);
    if (!exchange.record->conversation.with_call(call.id).empty() ||
        std::ranges::count(calls, call.id, &history::Call::id) > 1)
      call.id.clear();
  }
  return calls;
}

std::vector<Approval> untold_holds(Core& core, const Exchange& exchange) {
  if (!exchange.may_have_holds || exchange.is_delegated) return {};
  auto waiting = core.store().database().read([&](store::Reader& reader) {
    return held_calls(core, reader, exchange, ApprovalStatus::pending);
  });
  std::erase_if(waiting, [&](const Approval& approval) {
    const auto details = json::Document::parse(approval.details);
    const auto tells_of_it = [&](const history::Turn* turn) {
      return turn != nullptr && turn->tells_of(approval.id.str());
    };
    return approval.approver != policy::Approver::user || !details ||
           !(*details)["by_sub_agent"].is_true() ||
           std::ranges::any_of(exchange.intake.turns, tells_of_it);
  });
  return waiting;
}

}  // namespace seamline::guard
