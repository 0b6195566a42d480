#pragma once

#include "audit/log.h"
#include "memory/memories.h"
#include "policy/policy.h"

namespace seamline::transfer {

// What snapshots, import and export need.
struct Services {
  store::Store& store;
  audit::Log& log;
  memory::Memories& memories;
  const policy::Policy& policy;
  const language::SecretScanner& secrets;
};

}  // namespace seamline::transfer
