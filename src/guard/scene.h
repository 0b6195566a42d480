#pragma once

#include <span>

#include "action/gate.h"
#include "clients/text_calls.h"
#include "history/intake.h"

namespace seamline::guard {

// What the gate is given for the answer to a request. The gateway and a replay both build it here,
// so that they agree. It points into its arguments, apart from `syntax`.
action::Scene scene_of(const history::Conversation& conversation, const history::Intake& intake,
                       std::span<const history::Tool> tools, clients::CallSyntax syntax);

}  // namespace seamline::guard
