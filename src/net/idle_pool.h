#pragma once

#include <algorithm>
#include <boost/asio/execution_context.hpp>
#include <chrono>
#include <deque>
#include <memory>

#include "net/connection.h"

namespace seamline::net {

// The idle upstream connections of one event loop. As a service of that loop it needs no lock, and
// its sockets never outlive the loop, whichever of a client and a server goes first.
class IdlePool final : public boost::asio::execution_context::service {
 public:
  // Stands for a client. Two clients of one origin may trust different certificates.
  using ClientKey = std::shared_ptr<const void>;

  static inline boost::asio::execution_context::id id;

  explicit IdlePool(boost::asio::execution_context& loop) : service(loop) {}

  static IdlePool& of(const boost::asio::any_io_executor& executor) {
    return boost::asio::use_service<IdlePool>(
        boost::asio::query(executor, boost::asio::execution::context));
  }

  void put(ClientKey client, std::shared_ptr<Connection> connection) {
    connection->stop_timer();
    idle_.push_front({std::move(client), std::move(connection), Clock::now()});
    if (idle_.size() > kMaxIdle) idle_.pop_back();
  }

  // The newest connection that is still alive, or null.
  std::shared_ptr<Connection> take(const ClientKey& client) {
    const auto oldest = Clock::now() - kMaxIdleTime;
    while (!idle_.empty() && idle_.back().since < oldest) idle_.pop_back();
    while (true) {
      const auto found = std::ranges::find(idle_, client, &Idle::client);
      if (found == idle_.end()) return nullptr;
      auto connection = std::move(found->connection);
      idle_.erase(found);
      if (connection->is_quiet()) return connection;
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t kMaxIdle = 256;
  // Shorter than the minute after which load balancers tend to drop a connection.
  static constexpr std::chrono::seconds kMaxIdleTime{30};

  struct Idle {
    ClientKey client;
    std::shared_ptr<Connection> connection;
    Clock::time_point since;
  };

  void shutdown() override { idle_.clear(); }

  std::deque<Idle> idle_;
};

}  // namespace seamline::net
