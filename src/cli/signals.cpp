#include "cli/signals.h"

#include <pthread.h>

namespace seamline::cli {

Signals::Signals() {
  // A reader of the log that goes away mustn't take the server with it.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on a file's size then fails like a full disk.
  sigemptyset(&signals_);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&signals_, number);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
}

void Signals::wait_for_stop(const std::function<void()>& reload) {
  // A terminal that closes sends SIGHUP too, and then nobody is left to stop the server.
  const auto lost_terminal = [this] { return began_on_terminal_ && !runs_on_terminal(); };
  int received = 0;
  while (sigwait(&signals_, &received) == 0 && received == SIGHUP && !lost_terminal()) reload();
  sigdelset(&signals_, SIGHUP);
  pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
}

}  // namespace seamline::cli
