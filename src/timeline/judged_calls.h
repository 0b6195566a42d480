#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "history/describe.h"
#include "ledger/copy.h"
#include "timeline/services.h"

namespace seamline::timeline {

// What the gate made of one call. Plain reads leave no such record.
struct JudgedCall {
  std::string outcome;  // released, approved, held or would_hold.
  Time at;
  json::Document details;               // As an approval's.
  const history::Turn* turn = nullptr;  // The answer that made it, else the turn that led to it.
  ApprovalId approval;
  std::optional<access::ApprovalStatus> status;
};

// Oldest first. They point into the copy. A call that was held in several turns is there for
// each.
std::vector<JudgedCall> judged_calls(const Services& services, store::Reader& reader,
                                     const ledger::ConversationCopy& recorded);

}  // namespace seamline::timeline
