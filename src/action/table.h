#pragma once

#include <span>
#include <vector>

#include "action/evidence.h"
#include "action/verdict.h"

// The rules of the `balanced` level, for a call made with untrusted content in view.
namespace seamline::action {

struct Traced {
  Target target;
  Trace trace;
};

Finding finding_at(Rule rule, const Target& target, const std::optional<Place>& place = {});

std::vector<Finding> judge_traced(const Nature& nature, bool is_severe,
                                  std::span<const Traced> targets, const Evidence& evidence);

}  // namespace seamline::action
