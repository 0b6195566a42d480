#include "guard/answer.h"

#include "guard/exchange.h"
#include "guard/turns.h"

namespace seamline::guard {

history::TurnPtr make_answer(Core& core, const Exchange& exchange, const AnswerDraft& draft,
                             std::string_view ours, std::vector<history::Call> calls) {
  using policy::Origin;
  const history::Turn* parent = exchange.intake.tip;
  auto turn = std::make_shared<history::Turn>(
      history::Turn{.parent = parent == nullptr ? history::TurnId() : parent->id,
                    .number = exchange.turn_number(),
                    .at = core.store().now(),
                    .role = history::Role::assistant,
                    .text = draft.text + std::string(ours),
                    .calls = std::move(calls),
                    .reasoning = draft.reasoning,
                    .tainted = exchange.scene.tainted,
                    .cut_short = draft.may_be_cut});
  const history::Message message{.role = turn->role, .text = turn->text, .calls = turn->calls};
  if (message.is_blank()) return nullptr;
  turn->digest = digest_of(message);
  turn->id = id_for(exchange.header().id, *turn);
  turn->segments.push_back(
      {{0, draft.text.size()}, Origin(Origin::Kind::assistant), policy::Trust::neutral});
  lower_copied(*turn, draft.passages, exchange.header().id);
  if (!ours.empty()) {
    turn->segments.push_back({{draft.text.size(), turn->text.size()},
                              Origin(Origin::Kind::system),
                              policy::Trust::neutral});
  }
  render(core, exchange.header().user, *turn);
  return turn;
}

}  // namespace seamline::guard
