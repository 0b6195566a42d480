#pragma once

#include "config/section.h"
#include "policy/policy.h"

namespace seamline::config {

// Reads the tables that hold the owner's rules.
void describe_policy(Section& root, policy::Policy& rules);

}  // namespace seamline::config
