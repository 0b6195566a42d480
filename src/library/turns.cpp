#include "library/turns.h"

#include <algorithm>

#include "history/client_labels.h"
#include "history/envelope.h"
#include "history/labels.h"
#include "library/failure.h"

namespace seamline::library {
namespace {

using history::Turn;
using policy::Origin;
using policy::Trust;

const ConversationId& own_id() {
  static const ConversationId id("sealed");
  return id;
}

history::Role role_of(Role role) {
  constexpr std::array kCoreRoles{history::Role::system, history::Role::user,
                                  history::Role::assistant, history::Role::tool};
  return kCoreRoles.at(static_cast<std::size_t>(role));
}

Turn bare_turn(const history::Message& view) {
  return {.role = view.role, .text = std::string(view.text), .calls = view.calls};
}

// A pin's tools and examples are digests of a provider's JSON, so only its prompts apply here.
history::PinMatch match_prompts(const policy::Policy& policy, std::span<const Message> messages) {
  std::vector<history::Message> prompts;
  for (const Message& message : messages) {
    if (message.role != Role::system) break;
    prompts.push_back(view_of(message));
  }
  return or_raise(history::match_pins(policy.history.pins, prompts, {}));
}

}  // namespace

history::Message view_of(const Message& message) {
  history::Message view{.role = role_of(message.role), .text = message.text};
  view.call_id = message.call_id;
  view.attachments = message.attachments;
  for (const Call& call : message.calls) view.calls.push_back({call.id, call.name, call.arguments});
  return view;
}

Turn label(const Message& message, const history::Call* answers, const policy::Policy& policy) {
  const history::Message view = view_of(message);
  Turn turn = bare_turn(view);
  if (answers != nullptr) turn.answers = *answers;
  if (!message.origin.empty() || (message.role == Role::tool && answers == nullptr)) {
    const Origin origin = Origin::parse(message.origin).value_or(Origin());
    turn.segments = label_whole(view, origin, Trust::untrusted);
    // Like any summary, it is no system prompt and no request of the user's.
    if (message.role != Role::tool) turn.status = history::TurnStatus::summary;
  } else if (message.role == Role::tool) {
    turn.segments = label_result(view, answers->name, policy);
  } else if (message.role == Role::assistant) {
    turn.segments = label_whole(view, Origin(Origin::Kind::assistant), Trust::neutral);
  } else {
    const auto kind = message.role == Role::user ? Origin::Kind::user : Origin::Kind::system;
    turn.segments = label_whole(view, Origin(kind), Trust::authority);
    lower_marked(turn, policy.history.markers);
    lower_clients_parts(turn, {});
  }
  return turn;
}

Turns::Turns(const detail::Agent& agent, const Scope& scope) : agent_(agent), scope_(scope) {
  scene_.tools = agent.tool_views;
  if (agent.tools.empty()) return;
  Turn definitions{.aside = true, .role = history::Role::definitions};
  label_definitions(definitions, agent.tool_views, nullptr);
  keep(std::move(definitions));
}

void Turns::catch_up(std::span<const Message> messages, const Chain& chain) {
  const history::PinMatch match = match_prompts(agent_.rules->policy, messages);
  for (std::size_t index = of_messages_.size(); index < messages.size(); ++index) {
    gate_.reset();
    std::span<const history::Variable> variables;
    if (index < match.variables.size()) variables = match.variables[index];
    Turn turn = draft(messages[index], chain.proofs[index], variables, match.pin);
    turn.edits = history::render(turn, agent_.sealer.envelope_tag(scope_, messages[index]));
    const Turn* kept = of_messages_.emplace_back(keep(std::move(turn)));
    scene_.authority.push_back(kept);
    if (!chain.proofs[index].holds) continue;
    for (const history::Call& call : kept->calls) calls_[call.id] = &call;
  }
  scene_.tainted |= chain.tainted;
}

Turn Turns::draft(const Message& message, const Proof& proof,
                  std::span<const history::Variable> variables, const policy::Pin* pin) {
  if (!proof.holds) {
    const history::Message view = view_of(message);
    Turn turn = bare_turn(view);
    turn.aside = true;
    turn.status = history::TurnStatus::altered;
    turn.segments = label_whole(view, Origin(), Trust::untrusted);
    return turn;
  }
  const auto call = message.role == Role::tool ? calls_.find(message.call_id) : calls_.end();
  Turn turn = label(message, call == calls_.end() ? nullptr : call->second, agent_.rules->policy);
  turn.aside = turn.status == history::TurnStatus::summary || message.role == Role::system;
  turn.tainted = proof.tainted && message.role == Role::assistant;
  if (!turn.aside && message.role == Role::user) ++number_;
  if (!variables.empty()) {
    lower_variables(turn, {variables.begin(), variables.end()}, *pin);
  } else if (message.role != Role::tool) {
    lower_copied(turn, passages_.find(turn.text), own_id());
  }
  return turn;
}

const Turn* Turns::keep(Turn turn) {
  turn.id = history::TurnId(std::to_string(owned_.size()));
  turn.number = number_;
  const Turn& kept = owned_.emplace_back(std::move(turn));
  passages_.add(own_id(), kept);
  scene_.tainted |= kept.has_untrusted();
  return scene_.turns.emplace_back(&kept);
}

std::optional<std::size_t> Turns::index_of(const Turn* turn) const {
  const auto found = std::ranges::find(of_messages_, turn);
  if (found == of_messages_.end()) return std::nullopt;
  return found - of_messages_.begin();
}

action::Gate& Turns::gate() {
  return gate_ ? *gate_ : gate_.emplace(agent_.rules->policy, scene_, readings_);
}

}  // namespace seamline::library
