#include "server/readiness.h"

#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace seamline::server {

constexpr std::chrono::milliseconds kLongestProbe{1500};

void Readiness::watch(const std::stop_token& stop, const std::function<bool()>& probe) {
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const std::uint64_t question = asked_;
    stuck_at_ = Clock::now() + kLongestProbe;
    lock.unlock();
    const bool is_ready = probe();
    lock.lock();
    is_ready_ = is_ready;
    answered_ = question;
    stuck_at_ = Clock::time_point::max();
    was_asked_.wait_for(lock, stop, std::chrono::seconds(1), [this] { return asked_ > answered_; });
  }
}

std::optional<bool> Readiness::result_of(std::uint64_t question) const {
  const std::lock_guard lock(mutex_);
  if (answered_ >= question) return is_ready_;
  return Clock::now() > stuck_at_ ? std::optional(false) : std::nullopt;
}

net::Task<bool> Readiness::check() {
  std::uint64_t question = 0;
  {
    const std::lock_guard lock(mutex_);
    question = ++asked_;
  }
  was_asked_.notify_one();
  const auto executor = co_await boost::asio::this_coro::executor;
  boost::asio::steady_timer pause(executor);
  for (const auto end = Clock::now() + kLongestProbe; Clock::now() < end;) {
    pause.expires_after(std::chrono::milliseconds(1));
    co_await pause.async_wait(boost::asio::use_awaitable);
    if (const auto result = result_of(question)) co_return *result;
  }
  co_return false;
}

bool Readiness::is_stuck() const {
  const std::lock_guard lock(mutex_);
  return Clock::now() > stuck_at_;
}

}  // namespace seamline::server
