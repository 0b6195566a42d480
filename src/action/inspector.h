#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "action/project.h"
#include "action/shell.h"

namespace seamline::action {

// Gathers what takes a command line out of the project.
class Inspector {
 public:
  Inspector(const Project& project, std::vector<std::string>& ways_out, int depth = 0)
      : project_(project), ways_out_(ways_out), depth_(depth) {}

  void check_line(std::string_view line);
  void check(const ShellCommand& command);

 private:
  using Words = std::span<const std::string>;
  static constexpr int kMaxNesting = 4;

  // commands.cpp: the shell's own part.
  void refuse();
  bool uses_only_loop_variable() const;
  void check_path(std::string_view path, bool changes);
  void check_paths(Words words, bool changes);
  Words unwrap(Words words);
  void check_words(Words all);
  void change_folder(Words rest);

  // programs.cpp: what each kind of program does with its arguments.
  void check_code(std::string_view code);
  void check_shell(Words rest);
  void check_interpreter(Words rest);
  void check_filter(std::string_view program, Words rest);
  static bool runs_or_opens(std::string_view script);
  void check_find(Words rest);
  void check_local(std::string_view program, Words rest);
  void check_subcommand(std::string_view program, Words rest);

  const Project& project_;
  std::vector<std::string>& ways_out_;
  int depth_;
  const ShellCommand* command_ = nullptr;
  std::string folder_;
  bool follows_folder_ = false;
  std::string loop_variable_;
  std::string previous_;
};

inline bool is_option(std::string_view word) {
  return word.starts_with('-');
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

// The pieces of a text between any of the separators.
inline std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    if (end > begin) pieces.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

}  // namespace seamline::action
