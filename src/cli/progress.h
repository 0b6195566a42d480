#pragma once

#include <chrono>

#include "cli/output.h"

namespace seamline::cli {

// Notes on standard error how far long work has come. Short work says nothing.
class Progress {
 public:
  explicit Progress(const Terminal& terminal) : terminal_(terminal) {}

  // Calls `describe` only when a note is due.
  template <typename Describe>
  void report(const Describe& describe) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::seconds(2)) return;
    last_ = now;
    note(terminal_, describe());
  }

 private:
  const Terminal& terminal_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace seamline::cli
