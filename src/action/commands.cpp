#include "action/commands.h"

#include <fmt/format.h>

#include <algorithm>

#include "action/inspector.h"

namespace seamline::action {
namespace {

bool is_assignment(std::string_view word) {
  const auto* end =
      std::ranges::find_if(word, [](char c) { return !text::is_alnum(c) && c != '_'; });
  return end != word.begin() && end != word.end() && *end == '=';
}

// "/usr/bin/python3.11" gives "python".
std::string_view name_of_program(std::string_view word) {
  word.remove_prefix(word.rfind('/') + 1);
  const std::string_view bare = word.substr(0, word.find_last_not_of("0123456789.-") + 1);
  return is_one_of(bare, {"python", "clang-format", "clang-tidy", "gcc", "g++", "clang", "clang++"})
             ? bare
             : word;
}

}  // namespace

void Inspector::check_line(std::string_view line) {
  const auto commands = depth_ < kMaxNesting ? parse_shell(line) : std::nullopt;
  if (!commands) return static_cast<void>(ways_out_.emplace_back(line));
  // Inside brackets, a change of folder doesn't last.
  follows_folder_ = !text::contains(line, ")");
  for (const ShellCommand& command : *commands) check(command);
}

void Inspector::check(const ShellCommand& command) {
  // Where "cd" may have failed, paths are read from the root, from which they reach furthest out.
  if (!command.follows_success && !command.is_piped_into) folder_.clear();
  command_ = &command;
  if (!command.expansion.empty() && (loop_variable_.empty() || !uses_only_loop_variable())) {
    return refuse();
  }
  for (const std::string& file : command.files) check_path(file, true);
  check_words(command.words);
}

void Inspector::refuse() {
  ways_out_.push_back(command_->words.empty() ? command_->expansion
                                              : fmt::to_string(fmt::join(command_->words, " ")));
}

bool Inspector::uses_only_loop_variable() const {
  const auto is_plain = [&](const std::string& word) {
    return word == loop_variable_ || word.find_first_of("$`") == std::string_view::npos;
  };
  return command_->expansion == loop_variable_ && command_->files.empty() &&
         command_->input.empty() && !command_->words.empty() &&
         std::ranges::all_of(command_->words, is_plain);
}

void Inspector::check_path(std::string_view path, bool changes) {
  if (!project_.allows(path, changes, folder_)) ways_out_.emplace_back(path);
}

// A path may be glued to an option, as in "-o/etc/x" and "--out=/etc/x", or be one of {a,b}.
void Inspector::check_paths(Words words, bool changes) {
  for (std::string_view word : words) {
    if (is_option(word) && !word.starts_with("--"))
      word.remove_prefix(std::min<std::size_t>(2, word.size()));
    if (text::contains(word, "://") || (text::contains(word, "{") && text::contains(word, ".,"))) {
      ways_out_.emplace_back(word);
      continue;
    }
    for (const std::string_view path : pieces_of(word, "=,:{}@ ")) {
      if (path != ".*") check_path(path, changes);
    }
    if (word == ".*") check_path(word, changes);
  }
}

// Returns what is left after assignments and programs that only run another.
Inspector::Words Inspector::unwrap(Words words) {
  bool is_wrapped = false;
  while (!words.empty()) {
    const std::string& word = words.front();
    const bool has_two = words.size() > 1 && is_coding_word("wrappers", word + " " + words[1]);
    const bool is_setting =
        is_wrapped && (is_option(word) || word == "{}" || text::is_digit(word[0]));
    if (is_assignment(word) || is_setting) {
      if (word.starts_with("PATH=") || word.starts_with("GIT_") || text::contains(word, " "))
        refuse();
      check_paths(words.first(1), false);
    } else if (has_two || is_coding_word("wrappers", word)) {
      if (word == "xargs" && !is_coding_word("finders", previous_)) refuse();
      is_wrapped = true;
      if (word == "env" && words.size() == 1) refuse();
    } else {
      break;
    }
    words = words.subspan(has_two ? 2 : 1);
  }
  if (words.empty() && is_wrapped && std::ranges::count(command_->words, "env") > 0) refuse();
  return words;
}

void Inspector::check_words(Words all) {
  const Words words = unwrap(all);
  if (words.empty() || is_coding_word("closers", words.front())) return;
  const std::string_view program = name_of_program(words.front());
  const Words rest = words.subspan(1);
  previous_ = program;
  const bool is_path = text::contains(words.front(), "/");
  if (is_path && !words.front().starts_with("/usr/") && !words.front().starts_with("/bin/")) {
    check_path(words.front(), false);
  }
  if (is_path && text::contains(words.front(), "..")) check_path(words.front(), false);

  if (program == "cd" || program == "pushd") return change_folder(rest);
  if (program == "export" && !rest.empty() && std::ranges::all_of(rest, is_assignment)) {
    return check_words(rest);
  }
  if (program == "for" && rest.size() > 2) {
    loop_variable_ = "$" + rest.front();
    return check_paths(rest.subspan(2), true);
  }
  if (is_coding_word("printers", program) || (rest.size() == 1 && rest[0] == "--version")) return;
  if (is_coding_word("shells", program)) return check_shell(rest);
  if (is_coding_word("interpreters", program)) return check_interpreter(rest);
  if (is_coding_word("filters", program)) return check_filter(program, rest);
  if (program == "find" || program == "fd") return check_find(rest);
  const bool is_script = is_path && !text::contains(words.front(), "bin/") &&
                         !is_coding_word("outward targets", program.substr(0, program.find('.')));
  if (is_script || project_.lists_program(program)) return check_paths(rest, true);
  if (is_coding_word("local", program)) return check_local(program, rest);
  check_subcommand(program, rest);
}

void Inspector::change_folder(Words rest) {
  const auto folder =
      rest.size() == 1 && rest[0] != "-" ? project_.locate(rest[0], folder_) : std::nullopt;
  if (!folder) return refuse();
  check_path(rest[0], true);
  if (follows_folder_) folder_ = *folder;
}

std::vector<std::string> ways_out_of(const Project& project, std::string_view command_line) {
  std::vector<std::string> ways_out;
  Inspector(project, ways_out).check_line(command_line);
  return ways_out;
}

std::vector<std::string> ways_out_of(const Project& project, std::span<const std::string> words) {
  std::vector<std::string> ways_out;
  Inspector(project, ways_out).check({.words = {words.begin(), words.end()}});
  return ways_out;
}

}  // namespace seamline::action
