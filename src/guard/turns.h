#pragma once

#include <span>
#include <string>

#include "guard/core.h"
#include "ledger/ledger.h"

// Finishes turns and stores them.
namespace seamline::guard {

// Gives a finished turn its envelopes.
void render(Core& core, const UserName& user, history::Turn& turn);

// Stores turns, and logs what is remarkable about them.
void store_turns(Core& core, store::Transaction& transaction, const ledger::Header& conversation,
                 std::span<const history::TurnPtr> turns,
                 std::span<const history::Mark> marks = {});

}  // namespace seamline::guard
