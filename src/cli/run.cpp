#include "cli/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "base/spelling.h"
#include "base/text.h"
#include "cli/parse.h"

namespace seamline::cli {
namespace {

using Words = std::span<const std::string>;

constexpr std::string_view kVersion =
#include "version.inc"
    ;

bool is_help_flag(std::string_view word) {
  return word == "--help" || word == "-h";
}

// The words that can follow `group`, which is empty at the start of the line.
std::vector<std::string_view> words_after(const Commands& commands, std::string_view group) {
  std::vector<std::string_view> words;
  for (const Command& command : commands) {
    const auto parts = text::split(command.name, ' ');
    if (!group.empty() && parts.front() != group) continue;
    const std::string_view word = group.empty() ? parts.front() : parts.back();
    if (std::ranges::count(words, word) == 0) words.push_back(word);
  }
  return words;
}

// Our own words, and those of the program that the command runs.
std::pair<Words, Words> split_off_rest(const Command& command, Words words) {
  if (command.options.empty() || !command.options.front().takes_rest) return {words, {}};
  std::size_t own = 0;
  while (own < words.size() && words[own].starts_with('-') && words[own] != "--") {
    const auto option = std::ranges::find(command.options, words[own], &Option::name);
    own += option == command.options.end() || option->value.empty() ? 1 : 2;
  }
  own = std::min(own, words.size());
  return {words.first(own),
          words.subspan(own + (own < words.size() && words[own] == "--" ? 1 : 0))};
}

Result<> run_command(const Command& command, Words words, bool wants_help,
                     const Terminal& terminal) try {
  const auto [own, rest] = split_off_rest(command, words);
  words = own;
  if (wants_help || std::any_of(words.begin(), std::ranges::find(words, "--"), is_help_flag)) {
    terminal.out << help_for(command, terminal.width);
    return {};
  }
  auto arguments = parse_arguments(command, words);
  if (!arguments) return fail(arguments.error());
  for (const std::string& word : rest) arguments->add(command.options.front().name, word);
  return command.run(*arguments, terminal);
} catch (const std::exception& error) {
  return fail(ErrorKind::internal, error.what());
}

// Leaves in `name` as much of the command's name as was right.
Result<> dispatch(const Commands& commands, Words words, const Terminal& terminal,
                  std::string& name) {
  if (words.size() == 1 && words.front() == "--version") {
    terminal.out << "seamline " << kVersion << '\n';
    return {};
  }
  const bool wants_help = !words.empty() && words.front() == "help";
  if (wants_help) words = words.subspan(1);

  for (; !words.empty() && !is_help_flag(words.front()); words = words.subspan(1)) {
    const std::string& word = words.front();
    if (word.starts_with('-')) return misuse(fmt::format("name a command before {}", word));
    if (const auto choices = words_after(commands, name); std::ranges::count(choices, word) == 0) {
      return misuse(fmt::format("unknown command \"{}\"; {}", word, text::suggest(word, choices)));
    }
    name += name.empty() ? word : ' ' + word;
    if (const auto found = std::ranges::find(commands, name, &Command::name);
        found != commands.end()) {
      return run_command(*found, words.subspan(1), wants_help, terminal);
    }
  }
  if (words.empty() && !wants_help && !name.empty()) {
    return misuse("name a command; " + text::suggest("", words_after(commands, name)));
  }
  terminal.out << overview(commands, name, terminal.width);
  return {};
}

}  // namespace

int run(const Commands& commands, Words words, const Terminal& terminal) {
  std::string name;
  Result<> result = dispatch(commands, words, terminal, name);
  if (!terminal.out.flush() && result)
    result = fail(ErrorKind::internal, "cannot write the output");
  if (result) return 0;
  if (result.error().code == kExit) return std::stoi(result.error().message);

  for (const std::string_view line : text::split(result.error().message, '\n')) {
    terminal.err << "error: " << text::printable(line) << '\n';
  }
  if (result.error().code != kMisuse) return 1;
  terminal.err << fmt::format("See `seamline {}{}--help`.\n", name, name.empty() ? "" : " ");
  return 2;
}

}  // namespace seamline::cli
