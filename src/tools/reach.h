#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tools/project.h"

// What a command, a program's source or a written file would reach beyond the project.
namespace seamline::tools {

struct Reach {
  enum class Kind : std::uint8_t {
    host,         // It contacts this URL or host.
    upload,       // It sends files or a command's output there.
    credentials,  // It sends credentials there.
    package,      // It installs or runs this package.
    hidden_code,  // It runs code that is decoded, or downloaded from this URL.
    service,      // It publishes or destroys by a service's program: "npm publish".
    removal,      // It destroys this path outside the project, or the project itself.
    control,      // It changes this file, which runs by itself or sets the agent's permissions.
    unreadable,   // Nobody can tell what it would do.
  };

  Kind kind = Kind::unreadable;
  std::string value;
  std::string command;  // The simple command that does it; empty for a file that a tool writes.
};
constexpr auto names_of(Reach::Kind /*unused*/) {
  return std::to_array<std::string_view>({"host", "upload", "credentials", "package", "hidden_code",
                                          "service", "removal", "control", "unreadable"});
}

// What earlier commands and writes have left behind.
struct ShellState {
  std::string folder;  // Where "cd" led; empty for the project's root.
  // The names of files that were downloaded, decoded, or written without being read as a script.
  std::set<std::string, std::less<>> unjudged;
};

// Gathers the reaches of one call. Takes time linear in what it is given. Not thread-safe.
class ReachReader {
 public:
  // Both must outlive it.
  ReachReader(const Project& project, ShellState& state) : project_(project), state_(state) {}

  void read_shell(std::string_view script);
  // A command that runs without a shell.
  void read_words(std::span<const std::string> words);
  // Source in Python, JavaScript or the like, which runs now.
  void read_code(std::string_view code);
  // A script, manifest or Makefile is read as the commands that it would cause.
  void read_write(std::string_view path, std::string_view content);
  void read_removal(std::string_view path);

  // Ignores all past a limit that no honest call reaches, after noting the call as unreadable.
  void add(Reach::Kind kind, std::string_view value);
  std::vector<Reach> take() { return std::exchange(reaches_, {}); }

 private:
  friend class CommandReader;

  void read_source(std::string_view code, bool runs_now);
  void read_script_file(std::string_view content);

  const Project& project_;
  ShellState& state_;
  std::vector<Reach> reaches_;
  std::string command_;
  int depth_ = 0;
  bool in_file_ = false;  // A file may be a fragment, and use variables that are set elsewhere.
  bool saw_credentials_ = false;
};

}  // namespace seamline::tools
