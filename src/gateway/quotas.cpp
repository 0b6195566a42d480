#include "gateway/quotas.h"

#include <fmt/core.h>

#include <algorithm>

namespace seamline::gateway {
namespace {

using Duration = Quotas::Clock::duration;

constexpr Duration kMinute = std::chrono::minutes(1);
constexpr Duration kDay = std::chrono::days(1);

Error over(std::string_view limit, Duration wait, std::string code) {
  const auto seconds =
      std::max<std::int64_t>(1, std::chrono::ceil<std::chrono::seconds>(wait).count());
  return {ErrorKind::over_quota, fmt::format("{}; try again in {} s", limit, seconds),
          std::move(code), seconds};
}

// `whole_at` is when the allowance will be whole again.
Result<> take_request(Quotas::Clock::time_point& whole_at, Quotas::Clock::time_point now,
                      std::size_t per_minute, std::string_view who, std::string_view setting) {
  const auto after = std::max(whole_at, now) + (kMinute / static_cast<std::int64_t>(per_minute));
  if (after - now > kMinute) {
    return fail(over(fmt::format("this {} is over the limit of {} requests a minute (limits.{})",
                                 who, per_minute, setting),
                     after - now - kMinute, "rate_limited"));
  }
  whole_at = after;
  return {};
}

}  // namespace

void Quotas::set_limits(Limits limits) {
  const std::lock_guard lock(mutex_);
  // What was used under other limits would count at the wrong rate.
  for (auto& [user, usage] : usage_) {
    if (limits.requests_per_minute != limits_.requests_per_minute) usage.requests = {};
    if (limits.history_bytes_per_day != limits_.history_bytes_per_day) usage.history = {};
  }
  if (limits.token_requests_per_minute != limits_.token_requests_per_minute) tokens_.clear();
  limits_ = limits;
}

Result<> Quotas::admit_request(const UserName& user, Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  if (limits_.requests_per_minute == 0) return {};
  return take_request(usage_[user].requests, now, limits_.requests_per_minute, "user",
                      "requests_per_minute");
}

Result<> Quotas::admit_token(const TokenId& token, Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  if (limits_.token_requests_per_minute == 0) return {};
  return take_request(tokens_[token], now, limits_.token_requests_per_minute, "token",
                      "token_requests_per_minute");
}

Result<> Quotas::admit_history(const UserName& user, Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  const auto found = usage_.find(user);
  if (found == usage_.end() || found->second.history - now < kDay) return {};
  return fail(over(fmt::format("this user is over the limit of {} bytes of new history a day "
                               "(limits.history_bytes_per_day)",
                               limits_.history_bytes_per_day),
                   found->second.history - now - kDay, "history_quota"));
}

void Quotas::charge_history(const UserName& user, std::size_t bytes, Clock::time_point now) {
  constexpr double kMostDaysOwed = 365;  // Keeps the clock from overflowing.
  const std::lock_guard lock(mutex_);
  if (limits_.history_bytes_per_day == 0) return;
  const double days =
      static_cast<double>(bytes) / static_cast<double>(limits_.history_bytes_per_day);
  Clock::time_point& whole_at = usage_[user].history;
  const auto owed = std::max(whole_at - now, Duration::zero()) + (kDay * days);
  whole_at = now + std::chrono::duration_cast<Duration>(std::min(owed, kDay * kMostDaysOwed));
}

std::size_t Quotas::forget_idle(Clock::time_point now) {
  const std::lock_guard lock(mutex_);
  std::erase_if(usage_, [&](const auto& entry) {
    return std::max(entry.second.requests, entry.second.history) <= now;
  });
  std::erase_if(tokens_, [&](const auto& entry) { return entry.second <= now; });
  return usage_.size();
}

}  // namespace seamline::gateway
