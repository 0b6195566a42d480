#pragma once

#include "upkeep/services.h"

namespace seamline::upkeep {

struct Verification {
  Time checked_at;
  audit::Report report;  // With the first kProblemsKept problems.
  std::size_t problem_count = 0;
};

inline constexpr std::size_t kProblemsKept = 100;

// Checks the whole store, and changes nothing.
audit::Report check_store(const Services& services);
// Checks the whole store and keeps the result. Problems that are news raise an alert.
Verification verify_store(const Services& services);
// What verify_store last found, on any node. It is run if it never was.
Verification last_verification(const Services& services);
// Checks the user's audit chain now.
Verification verify_chain(const Services& services, const UserName& user);

}  // namespace seamline::upkeep
