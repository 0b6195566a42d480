#include "guard/answer.h"

namespace seamline::guard {

AnswerText::AnswerText(action::Gate& gate, bool is_json, bool observes) : observes_(observes) {
  if (!gate.scene().tainted) return;
  links_.emplace([&gate](std::string_view url,
                         bool is_automatic) { return gate.allows_link(url, is_automatic); },
                 is_json);
}

std::string AnswerText::release(std::string_view original, std::string filtered) {
  if (observes_) filtered = original;
  passed_ += filtered;
  return filtered;
}

// Tags go first, since removing one could join the halves of a link.
std::string AnswerText::pass(std::string_view piece) {
  std::string text = tags_.feed(piece);
  return release(piece, links_ ? links_->feed(text) : std::move(text));
}

std::string AnswerText::finish() {
  std::string text = tags_.finish();
  if (links_) {
    text = links_->feed(text);
    text += links_->finish();
  }
  return release("", std::move(text));
}

std::span<const std::string> AnswerText::disabled_links() const {
  return links_ ? links_->disabled() : std::span<const std::string>();
}

history::TurnPtr make_answer(Core& core, const Inbound& inbound, const AnswerDraft& draft,
                             std::string_view ours, std::vector<history::Call> calls) {
  using policy::Origin;
  const history::Turn* parent = inbound.intake.tip;
  auto turn = std::make_shared<history::Turn>(
      history::Turn{.parent = parent == nullptr ? history::TurnId() : parent->id,
                    .number = inbound.turn_number(),
                    .at = core.store().now(),
                    .role = history::Role::assistant,
                    .text = draft.text + std::string(ours),
                    .calls = std::move(calls),
                    .reasoning = draft.reasoning,
                    .tainted = inbound.scene.tainted,
                    .cut_short = draft.may_be_cut});
  const history::Message message{.role = turn->role, .text = turn->text, .calls = turn->calls};
  if (message.is_blank()) return nullptr;
  turn->digest = digest_of(message);
  turn->id = id_for(inbound.header().id, *turn);
  turn->segments.push_back(
      {{0, draft.text.size()}, Origin(Origin::Kind::assistant), policy::Trust::neutral});
  lower_copied(*turn, draft.passages, inbound.header().id);
  if (!ours.empty()) {
    turn->segments.push_back({{draft.text.size(), turn->text.size()},
                              Origin(Origin::Kind::system),
                              policy::Trust::neutral});
  }
  render(core, inbound.header().user, *turn);
  return turn;
}

}  // namespace seamline::guard
