#pragma once

#include <vector>

#include "action/effects.h"
#include "action/project.h"
#include "action/targets.h"

namespace seamline::action {

// Where a coding agent's call reaches.
struct Reach {
  std::vector<Target> ways_out;
  // The call does nothing but run commands or touch files, so `ways_out` tells the whole story.
  bool is_understood = false;
};

// `arguments` is missing for a free-form call.
Reach reach_of(const Project& project, const history::Call& call, json::Value arguments,
               policy::Effect effect);

}  // namespace seamline::action
