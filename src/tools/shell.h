#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Enough of Bash's grammar to tell which simple commands a script could run, and with which words.
namespace seamline::tools {

// In a word, these enclose a variable's name, with any default, as in "PORT:-80".
inline constexpr char kExpansionOpens = '\x01';
inline constexpr char kExpansionCloses = '\x02';
// The output of a substitution, or any other value that only running the script would tell.
inline constexpr std::string_view kUnknownValue = "\x01\x02";

struct ShellCommand {
  std::vector<std::string> words;    // Without their quotes. Assignments come first.
  std::vector<std::string> outputs;  // The files that it redirects to.
  std::vector<std::string> inputs;   // The files that it redirects from.
  std::string here;                  // A here-document or here-string.
  // The commands from this index up to its own give it input: by a pipe, or in a substitution.
  std::size_t first_feeder = 0;
  bool is_piped_into = false;
  // Its pipeline as written, up to its own end. Empty where the script doesn't spell that out.
  std::string_view source;
  // How many parentheses enclose it, and which of them is the innermost.
  int depth = 0;
  const char* scope = nullptr;
};

// Every simple command, whether or not a branch would reach it; those of a substitution come before
// the command that holds them. A `for` loop's head counts as one. Nothing if the script is
// malformed or nested too deeply. Takes time linear in the script.
std::optional<std::vector<ShellCommand>> parse_shell(std::string_view script);

}  // namespace seamline::tools
