#include "timeline/call_context.h"

#include <algorithm>

#include "timeline/judged_calls.h"

namespace seamline::timeline {
namespace {

constexpr std::int64_t kTurnsBefore = 2;
constexpr std::int64_t kTurnsAfter = 1;
// On either side of the call. One turn of an agent may hold hundreds.
constexpr std::ptrdiff_t kMostMessages = 20;

json::Object message_json(const history::Turn& turn, const language::SecretScanner& secrets) {
  json::Array calls;
  for (const history::Call& call : turn.calls) {
    calls.add(json::Object()
                  .set("tool", call.name)
                  .set("arguments", json::Raw{secrets.mask_json(
                                        call.free_form || !json::Document::parse(call.arguments)
                                            ? json::quote(call.arguments)
                                            : call.arguments)}));
  }
  const bool is_answer = turn.role == history::Role::assistant;
  return json::Object()
      .set("id", turn.id)
      .set("turn", turn.number)
      .set("at", turn.at)
      .set("role", turn.role)
      .set("origin", is_answer && !turn.has_untrusted() ? "assistant" : origin_of(turn).label())
      .set("untrusted", turn.has_untrusted())
      .set("text", secrets.mask(is_answer ? turn.own_text() : turn.text))
      .set("calls", calls);
}

}  // namespace

json::Array turns_around(const Services& services, store::Reader& reader,
                         const access::Approval& approval) {
  json::Array turns;
  const auto recorded = ledger::copy_for(
      services.ledger, reader, {access::Role::user, approval.user}, ConversationId(approval.scope));
  if (!recorded) return turns;
  const auto calls = judged_calls(services, reader, *recorded);
  const auto call = std::ranges::find(calls, approval.id, &JudgedCall::approval);
  if (call == calls.end() || call->turn == nullptr) return turns;

  const history::Conversation& conversation = recorded->conversation;
  const auto line = conversation.line_to(conversation.leaf_under(call->turn));
  const auto here = std::ranges::find(line, call->turn);
  const auto first = here - std::min(kMostMessages, here - line.begin());
  const auto last = here + std::min(kMostMessages, line.end() - here);
  for (auto each = first; each != last; ++each) {
    const history::Turn& turn = **each;
    const std::int64_t distance = turn.number - call->turn->number;
    if (distance < -kTurnsBefore || distance > kTurnsAfter || turn.role == history::Role::system ||
        conversation.is_revoked(turn)) {
      continue;
    }
    turns.add(message_json(turn, services.secrets).set("has_call", each == here));
  }
  return turns;
}

}  // namespace seamline::timeline
