#include "net/workers.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <exception>
#include <list>
#include <map>
#include <mutex>

namespace seamline::net {
namespace {

namespace asio = boost::asio;
using Job = std::function<void()>;

constexpr std::size_t kHeavyThreads = 4;
constexpr int kHeavyNiceness = 10;

// Threads of which one caller gets at most `share`. Its further jobs wait without one.
class Pool {
 public:
  Pool(std::size_t threads, std::size_t share) : threads_(threads), share_(share) {}
  ~Pool() { threads_.join(); }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  // An empty caller has no limit.
  void post(const std::string& caller, Job job) {
    if (caller.empty()) return asio::post(threads_, std::move(job));
    const std::lock_guard lock(mutex_);
    const Lanes::iterator lane = lanes_.try_emplace(caller).first;
    lane->second.waiting.push_back(std::move(job));
    if (lane->second.running < share_) start_next(lane);
  }

 private:
  struct Lane {
    std::size_t running = 0;
    std::list<Job> waiting;
  };
  using Lanes = std::map<std::string, Lane>;

  void start_next(Lanes::iterator lane) {
    ++lane->second.running;
    asio::post(threads_, [this, lane, job = std::move(lane->second.waiting.front())] {
      job();
      const std::lock_guard lock(mutex_);
      --lane->second.running;
      if (!lane->second.waiting.empty()) start_next(lane);
      if (lane->second.running == 0) lanes_.erase(lane);
    });
    lane->second.waiting.pop_front();
  }

  asio::thread_pool threads_;
  std::size_t share_;
  std::mutex mutex_;
  Lanes lanes_;
};

Task<> run_on(Pool& pool, std::string caller, Job work) {
  std::exception_ptr thrown;
  const auto start = [&](auto resume) {
    // The guard keeps the caller's event loop running until the task is back on it.
    auto home = asio::make_work_guard(resume);
    auto back = std::make_shared<decltype(resume)>(std::move(resume));
    pool.post(caller, [&work, &thrown, guard = std::move(home), back] {
      try {
        work();
      } catch (...) {
        thrown = std::current_exception();
      }
      asio::post(std::move(*back));
    });
  };
  co_await asio::async_initiate<const asio::use_awaitable_t<>&, void()>(start, asio::use_awaitable);
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace

struct Workers::State {
  explicit State(std::size_t threads) : usual(threads, (threads + 2) / 3) {}

  Pool usual;
  Pool heavy{kHeavyThreads, 1};
};

Workers::Workers(std::size_t threads)
    : state_(std::make_unique<State>(std::max<std::size_t>(threads, 1))) {}

Workers::~Workers() = default;

Task<> Workers::run(Job work) {
  return run_on(state_->usual, {}, std::move(work));
}

Task<> Workers::run_for(std::string caller, Job work) {
  return run_on(state_->usual, std::move(caller), std::move(work));
}

Task<> Workers::run_heavy(std::string caller, Job work) {
  return run_on(state_->heavy, std::move(caller) + ' ', [heavy = std::move(work)] {
    ::setpriority(PRIO_PROCESS, static_cast<id_t>(::gettid()), kHeavyNiceness);
    heavy();
  });
}

}  // namespace seamline::net
