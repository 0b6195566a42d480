#include "history/plan.h"

#include <algorithm>
#include <unordered_set>

#include "history/envelope.h"

namespace seamline::history {
namespace {

using Action = Rewrite::Action;

Action action_for(const Conversation& conversation, const Turn& turn,
                  policy::TamperResponse on_tamper) {
  if (conversation.is_revoked(turn)) return Action::withhold;
  if (!is_finding(turn.status) || on_tamper == policy::TamperResponse::flag) return Action::keep;
  return on_tamper == policy::TamperResponse::drop ? Action::drop : Action::withhold;
}

bool keeps_role(const Turn& turn) {
  return turn.status == TurnStatus::verified || turn.status == TurnStatus::changed ||
         turn.status == TurnStatus::supplied;
}

Rewrite rewrite_for(const Message& message, const Turn& turn, Action action) {
  Rewrite rewrite{.action = action, .as_user = turn.role == Role::system && !keeps_role(turn)};
  if (action != Action::keep) return rewrite;
  rewrite.edits = turn.edits;
  if (turn.role != Role::assistant) return rewrite;
  if (!turn.edits.empty() && message.text != turn.text) rewrite.text = turn.text;
  if (message.calls != turn.calls) rewrite.calls = &turn.calls;
  if (!message.reasoning.empty() && message.reasoning != turn.reasoning) {
    rewrite.reasoning = turn.reasoning;
  }
  return rewrite;
}

// An answer that the model goes on with, or went on with, must reach it as it wrote it.
bool is_resumed(const Conversation& conversation, std::span<const Message> from, const Turn& turn) {
  if (from.size() == 1 || from[1].role == Role::assistant) return true;
  const Turn* last_joined =
      turn.status == TurnStatus::respelled ? conversation.find(turn.parent) : nullptr;
  const Turn* before = last_joined == nullptr ? nullptr : conversation.find(last_joined->parent);
  return before != nullptr && before->role == Role::assistant;
}

// Providers refuse a call without its result, and a result without its call.
void keep_pairs(std::span<const Message> messages, std::vector<Rewrite>& rewrites) {
  std::unordered_set<std::string_view> open;
  std::unordered_set<std::string_view> dropped;
  for (std::size_t index = 0; index < messages.size(); ++index) {
    Action& action = rewrites[index].action;
    for (const Call& call : messages[index].calls) {
      (action == Action::drop ? dropped : open).insert(call.id);
    }
    if (messages[index].role != Role::tool) continue;
    const std::string_view id = messages[index].call_id;
    if (open.erase(id) > 0) {
      if (action == Action::drop) action = Action::withhold;
    } else if (dropped.contains(id)) {
      action = Action::drop;
    }
  }
}

}  // namespace

Plan make_plan(const Conversation& conversation, std::span<const Message> messages,
               Conversation::Turns turns, policy::TamperResponse on_tamper,
               std::string_view preamble) {
  Plan plan;
  plan.messages.reserve(messages.size());
  for (std::size_t index = 0; index < messages.size(); ++index) {
    const Turn* turn = turns[index];
    plan.messages.push_back(
        turn == nullptr
            ? Rewrite{.reasoning = messages[index].reasoning.empty()
                                       ? std::nullopt
                                       : std::optional<std::string_view>("")}
            : rewrite_for(messages[index], *turn, action_for(conversation, *turn, on_tamper)));
    std::span<const Edit>& edits = plan.messages.back().edits;
    if (turn != nullptr && !edits.empty() && edits.front().insert == kTaintMark &&
        is_resumed(conversation, messages.subspan(index), *turn)) {
      edits = edits.subspan(1);
    }
  }
  if (std::ranges::count(plan.messages, Action::drop, &Rewrite::action) > 0) {
    keep_pairs(messages, plan.messages);
  }
  const bool opens_with_prompt = !messages.empty() && messages.front().role == Role::system &&
                                 plan.messages.front().action == Action::keep &&
                                 !plan.messages.front().as_user;
  (opens_with_prompt ? plan.messages.front().suffix : plan.preamble) = preamble;
  return plan;
}

}  // namespace seamline::history
