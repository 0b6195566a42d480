#pragma once

#include <functional>
#include <stop_token>

#include "audit/log.h"
#include "store/store.h"

namespace seamline::transfer {

// Works out a long change to one user's memories and snapshots while everyone else goes on, and
// stores it at once if `work` returns true. `work` runs again if the memories changed meanwhile.
// Fails if they keep changing, or once `stop` is requested.
Result<> stage_memories(store::Store& store, const audit::Log& log, const UserName& user,
                        const std::stop_token& stop,
                        const std::function<bool(store::Transaction&)>& work);

}  // namespace seamline::transfer
