#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/result.h"
#include "config/settings.h"
#include "guard/core.h"

namespace seamline::server {

// Everything in mounts.cpp on one port, with the background work of jobs.cpp. It serves from
// start() until drain() or destruction.
class Node {
 public:
  struct Configured {
    std::shared_ptr<guard::Core> core;
    config::Settings settings;
  };

  static Result<std::unique_ptr<Node>> start(Configured configured);
  // `core` must outlive the node.
  static Result<std::unique_ptr<Node>> start(guard::Core& core, const config::Settings& settings);
  // Cuts off the requests that still run.
  ~Node();
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  std::uint16_t port() const;

  // Later requests get what `load` returns. After a failure nothing has changed. Either is logged.
  Result<> reload(const std::function<Result<Configured>()>& load);
  // Stops listening, and returns when running requests have ended or `drain_timeout` has passed.
  void drain();

 private:
  struct State;
  explicit Node(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace seamline::server
