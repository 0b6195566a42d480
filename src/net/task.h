#pragma once

// Boost 1.81's awaitable.hpp uses std::exchange without including this.
#include <utility>

#include <boost/asio/awaitable.hpp>

namespace seamline::net {

// Everything that belongs to one connection runs on one thread, so tasks need no locks.
template <typename T = void>
using Task = boost::asio::awaitable<T>;

}  // namespace seamline::net
