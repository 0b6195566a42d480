#pragma once

#include "access/approvals.h"
#include "audit/log.h"
#include "ledger/ledger.h"
#include "policy/policy.h"

namespace seamline::timeline {

// What reading a recorded conversation needs.
struct Services {
  audit::Log& log;
  access::Approvals& approvals;
  ledger::Ledger& ledger;
  const policy::Policy& policy;
  const language::SecretScanner& secrets;
};

}  // namespace seamline::timeline
