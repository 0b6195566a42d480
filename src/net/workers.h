#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "net/task.h"

namespace seamline::net {

// Threads for work that blocks or takes long, which must stay off the connections' threads.
class Workers {
 public:
  explicit Workers(std::size_t threads);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Runs `work` on a worker and resumes on the calling task's thread. Rethrows what it throws.
  Task<> run(std::function<void()> work);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline::net
