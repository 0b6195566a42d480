#pragma once

#include "access/grants.h"
#include "access/tokens.h"
#include "transfer/services.h"

namespace seamline::upkeep {

// What retention, erasure and verification need.
struct Services : transfer::Services {
  access::Tokens& tokens;
  access::Approvals& approvals;
  access::Grants& grants;
};

}  // namespace seamline::upkeep
