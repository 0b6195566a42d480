#pragma once

#include <array>
#include <cstdint>
#include <map>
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
  // All the text that decides what it does, so that a user can type or grant just that: its
  // pipeline, or the whole script if it has variables or input. Empty for a tool's own write.
  std::string command;
};
constexpr auto names_of(Reach::Kind /*unused*/) {
  return std::to_array<std::string_view>({"host", "upload", "credentials", "package", "hidden_code",
                                          "service", "removal", "control", "unreadable"});
}

// What commands and writes have left behind.
struct ShellState {
  // A `live` file was downloaded or decoded, or would reach something if it were run.
  enum class Made : std::uint8_t { nothing, folder, text, live };

  std::string folder;                             // Where "cd" led; empty for the project's root.
  std::map<std::string, Made, std::less<>> made;  // By path; a download also by its bare name.
  const ShellState* earlier = nullptr;            // Has what `made` lacks.

  Made find(std::string_view path) const;
};

// Gathers the reaches of one call. Its work is capped at a multiple of what it is given, and what
// needs more is unreadable. Not thread-safe.
class ReachReader {
 public:
  enum class Write : std::uint8_t { whole, edit };

  // Both must outlive it.
  ReachReader(const Project& project, ShellState& state) : project_(project), state_(state) {}

  void read_shell(std::string_view script);
  // A command that runs without a shell.
  void read_words(std::span<const std::string> words);
  // Source in Python, JavaScript or the like, which runs now.
  void read_code(std::string_view code);
  // A script, manifest or Makefile is read as the commands that it would cause.
  void read_write(std::string_view path, std::string_view content, Write write = Write::whole);
  // Codex's format, or a unified diff. Returns the paths that it changes.
  std::vector<std::string> read_patch(std::string_view patch);
  void read_removal(std::string_view path);

  // Ignores all past a limit that no honest call reaches, after noting the call as unreadable.
  void add(Reach::Kind kind, std::string_view value);
  std::vector<Reach> take() { return std::exchange(reaches_, {}); }

 private:
  friend class CommandReader;
  using Made = ShellState::Made;

  // reach.cpp
  bool may_read(std::size_t bytes);
  std::string resolve(std::string_view path) const;
  Made made_as(std::string_view path) const;
  void note_made(std::string_view path, Made made);
  bool is_expendable(std::string_view resolved) const;

  // files.cpp
  void read_script_file(std::string_view content);
  void read_embedded_commands(std::string_view content);
  void read_automation(std::string_view path, std::string_view content, Write write);
  bool would_reach_if_run(std::string_view content);
  // source.cpp
  void read_source(std::string_view code, bool runs_now);

  const Project& project_;
  ShellState& state_;
  std::vector<Reach> reaches_;
  std::map<std::string, std::string, std::less<>> variables_;
  std::string script_;  // The outermost, as Reach::command has it.
  std::string command_;
  std::size_t budget_ = std::size_t{64} << 10U;
  int depth_ = 0;
  bool in_file_ = false;  // A file may be a fragment, and use variables that are set elsewhere.
  bool in_container_ = false;  // Its files and its neighbours are its own.
  bool saw_credentials_ = false;
};

// The text without the marks of expansions.
std::string shown(std::string_view word);
// A command as Reach::command has it: a long one is cut, and ends with its digest.
std::string label_of(std::string_view command);

}  // namespace seamline::tools
