#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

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
  // The same, but each `caller` gets only some of the workers, since all its work may wait for one
  // lock.
  Task<> run_for(std::string caller, std::function<void()> work);
  // For work that may take seconds. It gets other threads, which yield the cores to the usual ones,
  // and each `caller` gets only one of those.
  Task<> run_heavy(std::string caller, std::function<void()> work);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline::net
