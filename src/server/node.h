#pragma once

#include <cstdint>
#include <memory>

#include "base/result.h"
#include "guard/core.h"
#include "server/settings.h"

namespace seamline::server {

// The gateway and the API on one port, with their background work. It serves from start() until
// destruction. `core` must outlive it.
class Node {
 public:
  static Result<std::unique_ptr<Node>> start(guard::Core& core, const Settings& settings);
  ~Node();
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  std::uint16_t port() const;

 private:
  struct State;
  explicit Node(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace seamline::server
