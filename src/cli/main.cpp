#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <limits>

#include "cli/commands.h"
#include "cli/run.h"

namespace {

// In a pipe or a file nothing wraps, so that each row is one line.
std::size_t output_width() {
  constexpr std::size_t kNarrowest = 40;
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) {
    return std::numeric_limits<std::size_t>::max();
  }
  return std::max<std::size_t>(size.ws_col, kNarrowest);
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  return seamline::cli::run(seamline::cli::all_commands(), words,
                            {std::cout, std::cerr, output_width()});
}
