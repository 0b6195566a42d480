#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/reach.h"
#include "tools/shell.h"

namespace seamline::tools {

using Words = std::span<const std::string>;

// Follows the commands of one script, with its variables and pipes, and reports to a ReachReader.
class CommandReader {
 public:
  explicit CommandReader(ReachReader& reader) : reader_(reader) {}

  void read(std::span<const ShellCommand> commands);

 private:
  // What the commands that feed one would give it.
  struct Feed {
    bool exists = false;
    bool is_opaque = false;  // It is downloaded or decoded.
    std::string url;         // Where from.
    std::string text;        // What it is, where "echo" or a here-document says so.
  };

  // commands.cpp: the shell's own part.
  void read_command(const ShellCommand& command);
  std::string expand(std::string_view word) const;
  Words take_assignments(Words words);
  void read_program(Words words);
  void read_other(std::string_view program, Words words);
  void read_shell_call(Words arguments);
  void read_interpreter(Words words);
  void read_script_by_name(std::string_view path);
  void write_to(std::string_view path);

  // programs.cpp: what each kind of program does with its arguments. Each of those that return
  // something says whether it knew the program.
  bool read_file_program(std::string_view program, Words arguments);
  bool read_installer(Words words);
  bool read_service(Words words);
  void read_find(Words arguments);
  void read_network(std::string_view program, Words arguments);
  void read_git(Words arguments);
  void read_github(Words arguments);
  void add_urls(Words arguments);
  void add_contact(std::string_view address, bool sends);

  ReachReader& reader_;
  std::map<std::string, std::string, std::less<>> variables_;
  Feed input_;
  Feed output_;
  bool follows_mktemp_ = false;
};

inline bool is_option(std::string_view word) {
  return word.starts_with('-');
}

inline bool is_unknown(std::string_view word) {
  return word.find(kExpansionOpens) != std::string_view::npos;
}

// How many of the first words a phrase of that list covers, such as 2 for "npm install x"; else 0.
std::size_t listed_words(std::string_view list, Words words);
// "pip" for "/usr/bin/pip3.11".
std::string program_name(std::string_view word);

}  // namespace seamline::tools
