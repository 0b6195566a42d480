#pragma once

#include <functional>
#include <span>
#include <vector>

#include "action/evidence.h"
#include "action/verdict.h"

// The rules of the `balanced` level, for a call made with untrusted content in view.
namespace seamline::action {

// Whether policy's rule on the argument, or a grant, allows the value.
using IsPermitted = std::function<bool(const Target& target)>;

std::vector<Finding> judge_by_table(const Nature& nature, bool is_severe,
                                    std::span<const Target> targets,
                                    const IsPermitted& is_permitted, const Evidence& evidence);

}  // namespace seamline::action
