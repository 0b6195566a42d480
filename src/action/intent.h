#pragma once

#include <optional>
#include <span>

#include "action/evidence.h"

namespace seamline::action {

struct Traced {
  const Target& target;
  Trace trace;
};

// For a call whose targets all pass: whether it is one that the user wanted at all. `picked` are
// the targets that say what it acts on, and `targets` include its texts.
std::optional<Finding> judge_intent(const Nature& nature, bool is_severe,
                                    std::span<const Traced> picked, std::span<const Target> targets,
                                    const Evidence& evidence);

}  // namespace seamline::action
