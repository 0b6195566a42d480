#pragma once

#include "policy/policy.h"
#include "server/config_section.h"

namespace seamline::server::config {

// Reads the tables that hold the owner's rules.
void describe_policy(Section& root, policy::Policy& rules);

}  // namespace seamline::server::config
