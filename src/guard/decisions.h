#pragma once

#include <optional>
#include <string_view>

#include "access/approval.h"
#include "guard/core.h"
#include "memory/entry.h"

namespace seamline::guard {

struct Decision {
  access::Approval approval;
  std::optional<memory::Entry> memory;  // The entry, if the decision changed one.
  std::vector<access::Grant> grants;
};

// Approves or rejects what waits. An approved call is only marked so, and the gateway spends it
// later; an approved change to a memory is applied now, or fails as a conflict if it is stale.
// `always` also grants the values for which a call was held.
Result<Decision> decide(Core& core, const access::Principal& principal, const ApprovalId& id,
                        bool approve, std::string_view reason, bool always = false);

}  // namespace seamline::guard
