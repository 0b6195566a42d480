#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Enough of the POSIX shell's grammar to tell what a command line would run, and on which files.
namespace seamline::action {

struct ShellCommand {
  std::vector<std::string> words;  // Without their quotes.
  std::vector<std::string> files;  // What it redirects from and to.
  std::string input;               // A here-document or here-string.
  std::string expansion;           // The first variable or substitution whose value is unknown.
  bool is_piped_into = false;
  bool follows_success = false;  // It runs only if the one before it succeeded.
};

// Nothing if a quote or a here-document is never closed. Takes time linear in the line.
std::optional<std::vector<ShellCommand>> parse_shell(std::string_view line);

}  // namespace seamline::action
