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

// Beyond `once`, an approval also grants the values for which a call was held.
enum class Extent : std::uint8_t { once, conversation, always };

// Approves or rejects what waits. An approved call is only marked so, and the gateway spends it
// later; an approved change to a memory is applied now, or fails as a conflict if it is stale.
Result<Decision> decide(Core& core, const access::Principal& principal, const ApprovalId& id,
                        bool approve, std::string_view reason, Extent extent = Extent::once);

// Rejects a call that was approved and hasn't run, and withdraws the grants that came with it.
Result<access::Approval> withdraw_approval(Core& core, const access::Principal& principal,
                                           const ApprovalId& id, std::string_view reason);
// Makes what was rejected wait again.
Result<access::Approval> reopen_approval(Core& core, const access::Principal& principal,
                                         const ApprovalId& id, std::string_view reason);

}  // namespace seamline::guard
