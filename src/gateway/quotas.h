#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>

#include "base/ids.h"
#include "base/result.h"

namespace seamline::gateway {

// What each user and each token may take of one node. An allowance refills evenly, and may be used
// all at once. Thread-safe.
class Quotas {
 public:
  using Clock = std::chrono::steady_clock;

  // 0 is no limit.
  struct Limits {
    std::size_t requests_per_minute = 0;
    std::size_t history_bytes_per_day = 0;
    std::size_t token_requests_per_minute = 0;
  };

  void set_limits(Limits limits);

  // Counts a request, or refuses it as `rate_limited`.
  Result<> admit_request(const UserName& user, Clock::time_point now = Clock::now());
  Result<> admit_token(const TokenId& token, Clock::time_point now = Clock::now());
  // Refuses a user as `history_quota` once their allowance is spent. Only a request that has been
  // read shows its cost, so the last one may overdraw.
  Result<> admit_history(const UserName& user, Clock::time_point now = Clock::now());
  void charge_history(const UserName& user, std::size_t bytes,
                      Clock::time_point now = Clock::now());

  // Drops the users whose allowances are whole again, and returns how many are left.
  std::size_t forget_idle(Clock::time_point now = Clock::now());

 private:
  // When each allowance will be whole again.
  struct Usage {
    Clock::time_point requests;
    Clock::time_point history;
  };

  std::mutex mutex_;
  Limits limits_;
  std::map<UserName, Usage> usage_;
  std::map<TokenId, Clock::time_point> tokens_;
};

}  // namespace seamline::gateway
