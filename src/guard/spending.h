#pragma once

#include "action/verdict.h"
#include "guard/core.h"
#include "ledger/rows.h"

// The sums behind `max_per_day`. They are kept in the user's audit chain, which all nodes share.
namespace seamline::guard {

// Holds the call if it would take one of the user's sums over its ceiling.
void limit_spending(Core& core, store::Reader& reader, const UserName& user,
                    action::Verdict& verdict);
// For a call that is released.
void record_spending(Core& core, store::Transaction& transaction,
                     const ledger::Header& conversation, const access::Principal& principal,
                     const action::Verdict& verdict);

}  // namespace seamline::guard
