#include "net/workers.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <exception>
#include <map>
#include <mutex>

namespace seamline::net {
namespace {

namespace asio = boost::asio;
using Lane = asio::strand<asio::thread_pool::executor_type>;

constexpr std::size_t kHeavyThreads = 4;
constexpr int kHeavyNiceness = 10;

template <typename Executor>
Task<> run_on(Executor executor, std::function<void()> work) {
  std::exception_ptr thrown;
  const auto start = [&](auto resume) {
    // The guard keeps the caller's event loop running until the task is back on it.
    auto home = asio::make_work_guard(resume);
    asio::post(executor,
               [&work, &thrown, guard = std::move(home), back = std::move(resume)]() mutable {
                 try {
                   work();
                 } catch (...) {
                   thrown = std::current_exception();
                 }
                 asio::post(std::move(back));
               });
  };
  co_await asio::async_initiate<const asio::use_awaitable_t<>&, void()>(start, asio::use_awaitable);
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace

struct Workers::State {
  explicit State(std::size_t threads) : pool(std::max<std::size_t>(threads, 1)) {}

  std::shared_ptr<Lane> lane_of(const std::string& caller) {
    const std::lock_guard lock(mutex);
    std::erase_if(lanes, [](const auto& lane) { return lane.second.expired(); });
    auto lane = lanes[caller].lock();
    if (!lane) lanes[caller] = lane = std::make_shared<Lane>(heavy_pool.get_executor());
    return lane;
  }

  asio::thread_pool pool;
  asio::thread_pool heavy_pool{kHeavyThreads};
  std::mutex mutex;
  std::map<std::string, std::weak_ptr<Lane>> lanes;
};

Workers::Workers(std::size_t threads) : state_(std::make_unique<State>(threads)) {}

Workers::~Workers() {
  state_->pool.join();
  state_->heavy_pool.join();
}

Task<> Workers::run(std::function<void()> work) {
  return run_on(state_->pool.get_executor(), std::move(work));
}

Task<> Workers::run_heavy(std::string caller, std::function<void()> work) {
  const std::shared_ptr<Lane> lane = state_->lane_of(caller);
  std::function<void()> nicely = [&work] {
    ::setpriority(PRIO_PROCESS, static_cast<id_t>(::gettid()), kHeavyNiceness);
    work();
  };
  co_await run_on(*lane, std::move(nicely));
}

}  // namespace seamline::net
