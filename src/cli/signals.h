#pragma once

#include <unistd.h>

#include <csignal>
#include <functional>

namespace seamline::cli {

inline bool runs_on_terminal() {
  return ::isatty(STDERR_FILENO) == 1;
}

// How a serving command hears that it should stop or reload. Create it before any thread, since
// threads inherit which signals are blocked.
class Signals {
 public:
  Signals();

  // Calls `reload` for each SIGHUP. Once it has returned, SIGINT or SIGTERM ends the process.
  void wait_for_stop(const std::function<void()>& reload = [] {});

 private:
  sigset_t signals_{};
  bool began_on_terminal_ = runs_on_terminal();
};

}  // namespace seamline::cli
