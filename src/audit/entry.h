#pragma once

#include <cstdint>
#include <string>

#include "base/clock.h"
#include "base/ids.h"

namespace seamline::audit {

// One link of a chain. Only `body` holds users' text.
struct Entry {
  std::int64_t position = 0;  // Orders the entries of all chains, for paging.
  Owner owner;                // Whose chain.
  std::int64_t seq = 0;       // From 1 in each chain.
  Time at;
  std::string action;
  std::string subject;
  std::string outcome;
  std::string state;
  std::string commitment;  // SHA-256 of the decoded body, which starts with a random salt.
  std::string previous;    // The MAC of the entry before.
  std::string mac;
  std::string body;
};

}  // namespace seamline::audit
