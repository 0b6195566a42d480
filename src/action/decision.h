#pragma once

#include <vector>

#include "action/facts.h"

namespace seamline::action {

struct Decision {
  std::vector<Flags<Permit>> permits;  // For each fact, all that apply.
  Flags<Sign> forbids;

  // An act passes only if each fact has a permit and no forbid applies.
  bool passes() const;
};

// `observe` decides as `balanced` does.
Decision decide(const Facts& facts, policy::Level level);

}  // namespace seamline::action
