#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/reach.h"
#include "tools/words.h"

namespace seamline::tools {

// Follows the commands of one script, with its variables and pipes, and reports to a ReachReader.
class CommandReader {
 public:
  explicit CommandReader(ReachReader& reader) : reader_(reader) {}

  void read(std::span<const ShellCommand> commands);
  void read_program(Words words);

 private:
  using Kind = Reach::Kind;
  using Made = ShellState::Made;

  // What the commands that feed one would give it.
  struct Feed {
    bool exists = false;
    bool is_opaque = false;  // It is downloaded or decoded.
    std::string url;         // Where from.
    std::string text;        // What it is, where "echo" or a here-document says so.
  };

  // commands.cpp: the shell's own part.
  void read_command(const ShellCommand& command);
  std::string expand(std::string_view word);
  Words take_assignments(Words words);
  bool read_builtin(std::string_view program, Words arguments);
  void read_loop(Words arguments);
  void write_to(std::string_view path);

  // runners.cpp: programs that run other programs.
  Words unwrap(Words words);
  bool read_launcher(Words words);
  void read_shell_call(Words arguments);
  void read_interpreter(Words words);
  void read_script_by_name(std::string_view path);
  bool read_installer(Words words);

  // programs.cpp: programs that work on text and files. Each that returns something says whether it
  // knew the program.
  void read_other(std::string_view program, Words words);
  bool read_text_program(std::string_view program, Words arguments);
  bool read_file_program(std::string_view program, Words arguments);
  void read_copy(std::string_view program, std::span<const std::string> paths);
  void read_edit_in_place(Words arguments);
  void read_find(Words arguments);

  // network.cpp: programs that reach other machines.
  void read_network(std::string_view program, Words arguments);
  bool read_service(Words words);
  void read_git(Words words);
  void read_github(Words arguments);
  void add_urls(Words arguments);
  void add_contact(std::string_view address, bool sends);

  ReachReader& reader_;
  Feed input_;
  Feed output_;
  const ShellCommand* feeder_ = nullptr;  // The last of those that feed this command.
  std::string printed_;                   // By this script, since a group was last redirected.
};

}  // namespace seamline::tools
