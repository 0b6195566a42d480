#pragma once

#include <chrono>
#include <optional>
#include <stop_token>

#include "upkeep/services.h"

namespace seamline::upkeep {

// How long things are kept. Nothing means for ever.
struct Retention {
  std::optional<std::chrono::seconds> conversations;
  std::optional<std::chrono::seconds> snapshots;
};

// Does whichever is due of the daily snapshots, expiry, retention and the check of the whole store.
// Every node may call it, every few minutes: only one of them does each.
void run_chores(const Services& services, const Retention& retention,
                const std::stop_token& stop = {});

}  // namespace seamline::upkeep
