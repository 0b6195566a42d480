#pragma once

#include <functional>

#include "tuning/replay.h"
#include "tuning/services.h"

namespace seamline::tuning {

struct TrialOptions {
  Traffic traffic;
  std::size_t most_listed = SIZE_MAX;  // Of the changes, and of the calls that stay held.
  std::function<void()> on_call;       // For showing progress. May be unset.
};

// Compares each stored call's verdict under `policy` with the one that it got, or would have got
// but for `observe`. openapi.json describes the report.
json::Object try_policy(const Services& services, const policy::Policy& policy,
                        const TrialOptions& options);

}  // namespace seamline::tuning
