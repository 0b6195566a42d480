#include "net/workers.h"

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <exception>

namespace seamline::net {

namespace asio = boost::asio;

struct Workers::State {
  explicit State(std::size_t threads) : pool(std::max<std::size_t>(threads, 1)) {}

  asio::thread_pool pool;
};

Workers::Workers(std::size_t threads) : state_(std::make_unique<State>(threads)) {}

Workers::~Workers() {
  state_->pool.join();
}

Task<> Workers::run(std::function<void()> work) {
  std::exception_ptr thrown;
  const auto start = [&](auto resume) {
    // The guard keeps the caller's event loop running until the task is back on it.
    auto home = asio::make_work_guard(resume);
    asio::post(state_->pool,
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

}  // namespace seamline::net
