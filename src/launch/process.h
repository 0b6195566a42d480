#pragma once

#include <csignal>
#include <filesystem>
#include <vector>

#include "launch/client.h"

namespace seamline::launch {

// What a program is kept from, with bubblewrap.
struct Confinement {
  std::vector<std::filesystem::path> hidden;  // Folders.
  std::vector<std::filesystem::path> read_only;
};

// Fails, with the reason, where bubblewrap is missing or may not run.
Result<> check_confinable(const Confinement& confinement);

// Runs one program in the foreground. Create it before any thread, since threads inherit which
// signals are blocked.
class Supervisor {
 public:
  Supervisor();

  // Returns the program's exit status as a shell would. SIGTERM and SIGHUP are passed on, and so is
  // a SIGINT that didn't come from the terminal. `confinement` may be null.
  Result<int> run(const Invocation& invocation, const Confinement* confinement) const;

 private:
  sigset_t signals_{};
};

}  // namespace seamline::launch
