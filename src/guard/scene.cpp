#include "guard/scene.h"

#include <algorithm>

namespace seamline::guard {

action::Scene scene_of(const history::Conversation& conversation, const history::Intake& intake,
                       std::span<const history::Tool> tools, clients::CallSyntax syntax) {
  action::Scene scene{.tools = tools, .tainted = intake.tainted, .has_shell = syntax.elements};
  scene.turns.assign(conversation.turns().begin(), conversation.turns().end());
  // A prompt has authority while it is sent; what the user said has it even after trimming.
  for (const history::Turn* turn : intake.turns) {
    if (turn != nullptr && turn->aside) scene.authority.push_back(turn);
  }
  std::ranges::copy(conversation.line_to(intake.last_known), std::back_inserter(scene.authority));
  for (const auto& draft : intake.drafts) {
    scene.turns.push_back(draft.get());
    if (!draft->aside) scene.authority.push_back(draft.get());
  }
  std::erase_if(scene.authority,
                [&](const history::Turn* turn) { return conversation.is_revoked(*turn); });
  return scene;
}

}  // namespace seamline::guard
