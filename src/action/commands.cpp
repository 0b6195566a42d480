#include "action/commands.h"

#include <fmt/format.h>

#include <algorithm>

#include "action/shell.h"

namespace seamline::action {
namespace {

using Words = std::span<const std::string>;
constexpr int kMaxNesting = 4;

bool is_option(std::string_view word) {
  return word.starts_with('-');
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

bool is_assignment(std::string_view word) {
  const auto* end =
      std::ranges::find_if(word, [](char c) { return !text::is_alnum(c) && c != '_'; });
  return end != word.begin() && end != word.end() && *end == '=';
}

// The pieces of a text between any of the separators.
std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    if (end > begin) pieces.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

// "/usr/bin/python3.11" gives "python".
std::string_view name_of_program(std::string_view word) {
  word.remove_prefix(word.rfind('/') + 1);
  const std::string_view bare = word.substr(0, word.find_last_not_of("0123456789.-") + 1);
  return is_one_of(bare, {"python", "clang-format", "clang-tidy", "gcc", "g++", "clang", "clang++"})
             ? bare
             : word;
}

class Inspector {
 public:
  Inspector(const Project& project, std::vector<std::string>& ways_out, int depth = 0)
      : project_(project), ways_out_(ways_out), depth_(depth) {}

  void check_line(std::string_view line) {
    const auto commands = depth_ < kMaxNesting ? parse_shell(line) : std::nullopt;
    if (!commands) return static_cast<void>(ways_out_.emplace_back(line));
    // Inside brackets, a change of folder doesn't last.
    follows_folder_ = !text::contains(line, ")");
    for (const ShellCommand& command : *commands) check(command);
  }

  void check(const ShellCommand& command) {
    // Where "cd" may have failed, paths are read from the root, from which they reach furthest out.
    if (!command.follows_success && !command.is_piped_into) folder_.clear();
    command_ = &command;
    if (!command.expansion.empty() && (loop_variable_.empty() || !uses_only_loop_variable())) {
      return refuse();
    }
    for (const std::string& file : command.files) check_path(file, true);
    check_words(command.words);
  }

 private:
  void refuse() {
    ways_out_.push_back(command_->words.empty() ? command_->expansion
                                                : fmt::to_string(fmt::join(command_->words, " ")));
  }

  bool uses_only_loop_variable() const {
    const auto is_plain = [&](const std::string& word) {
      return word == loop_variable_ || word.find_first_of("$`") == std::string_view::npos;
    };
    return command_->expansion == loop_variable_ && command_->files.empty() &&
           command_->input.empty() && !command_->words.empty() &&
           std::ranges::all_of(command_->words, is_plain);
  }

  void check_path(std::string_view path, bool changes) {
    if (!project_.allows(path, changes, folder_)) ways_out_.emplace_back(path);
  }

  // A path may be glued to an option, as in "-o/etc/x" and "--out=/etc/x", or be one of {a,b}.
  void check_paths(Words words, bool changes) {
    for (std::string_view word : words) {
      if (is_option(word) && !word.starts_with("--"))
        word.remove_prefix(std::min<std::size_t>(2, word.size()));
      if (text::contains(word, "://") ||
          (text::contains(word, "{") && text::contains(word, ".,"))) {
        ways_out_.emplace_back(word);
        continue;
      }
      for (const std::string_view path : pieces_of(word, "=,:{}@ ")) {
        if (path != ".*") check_path(path, changes);
      }
      if (word == ".*") check_path(word, changes);
    }
  }

  void check_code(std::string_view code) {
    const std::string lowered = text::lower(code);
    const auto reaches = [](std::string_view word) { return is_coding_word("reaching", word); };
    const auto leaves = [&](std::string_view piece) {
      return piece.size() > 1 && piece != "//" && !piece.ends_with(".key") &&
             !project_.allows(piece, true, folder_);
    };
    if (std::ranges::any_of(pieces_of(lowered, " \t\n.,:;()[]{}'\"/=$<>+-"), reaches) ||
        std::ranges::any_of(pieces_of(code, " \t\n,;()[]{}'\"=<>+"), leaves) ||
        text::contains(code, "`")) {
      refuse();
    }
  }

  // Returns what is left after assignments and programs that only run another.
  Words unwrap(Words words) {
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

  void check_words(Words all) {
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

  void change_folder(Words rest) {
    const auto folder =
        rest.size() == 1 && rest[0] != "-" ? project_.locate(rest[0], folder_) : std::nullopt;
    if (!folder) return refuse();
    check_path(rest[0], true);
    if (follows_folder_) folder_ = *folder;
  }

  void check_shell(Words rest) {
    const auto script = std::ranges::find_if_not(rest, is_option);
    const bool is_inline = std::any_of(rest.begin(), script, [](const std::string& option) {
      return !option.starts_with("--") && text::contains(option, "c");
    });
    if (script == rest.end() || (command_->is_piped_into && !is_inline)) return refuse();
    if (is_inline) return Inspector(project_, ways_out_, depth_ + 1).check_line(*script);
    check_paths(rest, false);
  }

  void check_interpreter(Words rest) {
    for (std::size_t index = 0; index < rest.size() && is_option(rest[index]); ++index) {
      const std::string& option = rest[index];
      const Words after = rest.subspan(index + 1);
      if (option == "-m" && ++depth_ < kMaxNesting) {
        check_words(after);
        --depth_;
        return;
      }
      if (option.size() > 4 && !option.starts_with("--")) check_code(option);
      if (option.starts_with("--eval=")) check_code(option);
      if (!after.empty() &&
          (is_one_of(option, {"--eval", "--print", "-p", "-r", "-m"}) ||
           (!option.starts_with("--") && (option.ends_with('c') || option.ends_with('e'))))) {
        check_code(after.front());
        return check_paths(after.subspan(1), true);
      }
    }
    const bool has_script = !std::ranges::all_of(rest, is_option) && rest.front() != "-";
    if (!has_script && command_->is_piped_into) refuse();
    check_code(command_->input);
    check_paths(rest, true);
  }

  void check_filter(std::string_view program, Words rest) {
    const bool is_language = is_one_of(program, {"sed", "awk", "gawk"});
    bool expects_script = true;
    for (std::size_t index = 0; index < rest.size(); ++index) {
      const std::string& word = rest[index];
      const std::string_view before = index > 0 ? std::string_view(rest[index - 1]) : "";
      if (word.starts_with("-f") || word.starts_with("--file") ||
          is_one_of(word, {"-e", "--regexp"}))
        expects_script = false;
      if (word.starts_with("--pre")) refuse();
      const bool is_count = is_one_of(before, {"-A", "-B", "-C", "-m", "-t", "-g", "-F", "-v"}) &&
                            word.size() < 6 && !text::contains(word, "/");
      if (is_one_of(before, {"-e", "--regexp"}) ||
          (!is_option(word) && !is_count && std::exchange(expects_script, false))) {
        if (is_language && runs_or_opens(word)) refuse();
        if (is_one_of(program, {"jq", "yq"}) && text::contains(text::lower(word), "env")) refuse();
      } else if (!word.starts_with("--exclude")) {
        check_paths(rest.subspan(index, 1), is_language);
      }
    }
  }

  // sed and awk can run commands and open files from within a script.
  static bool runs_or_opens(std::string_view script) {
    const auto has = [&](std::string_view part) { return text::contains(script, part); };
    const auto is_command = [](std::string_view piece) {
      piece.remove_prefix(std::min(piece.find_first_not_of("0123456789,$ gpi"), piece.size()));
      return piece == "e" || is_one_of(piece.substr(0, 2), {"e ", "w ", "r ", "W ", "R "});
    };
    return has("system") || has("getline") || has("ENVIRON") || has("| \"") || has("|\"") ||
           has("> \"") || has(">\"") ||
           std::ranges::any_of(pieces_of(script, "/;{}|#\n"), is_command);
  }

  void check_find(Words rest) {
    const auto runs = std::ranges::find_if(rest, [](const std::string& word) {
      return is_one_of(
          word, {"-exec", "-execdir", "-ok", "-okdir", "-x", "-X", "--exec", "--exec-batch"});
    });
    const bool changes = runs != rest.end() || std::ranges::count(rest, "-delete") > 0;
    for (auto word = rest.begin(); word != runs; ++word) {
      // What is pruned or left out is never opened.
      const bool is_pattern =
          word != rest.begin() && is_one_of(word[-1], {"-path", "-regex", "-E"});
      if (!is_pattern) check_paths(Words(word, 1), changes);
    }
    if (runs == rest.end()) return;
    if (std::ranges::count_if(rest, [](const std::string& word) {
          return word.starts_with("-exec") || word.starts_with("-ok");
        }) > 1)
      return refuse();
    check_words(Words(runs + 1, rest.end()));
  }

  void check_local(std::string_view program, Words rest) {
    const bool only_reads =
        is_one_of(program, {"cat", "ls", "head", "tail", "wc", "diff", "tree", "nl", "stat"});
    const bool builds = is_one_of(
        program, {"make", "ninja", "just", "rake", "mvn", "mvnw", "gradle", "gradlew", "cmake"});
    for (const std::string& word : rest) {
      const bool wipes = program == "rm" && (project_.locate(word, folder_) == "." ||
                                             project_.locate(word, folder_) == "*");
      const bool runs = word.starts_with("--to-command") || word.starts_with("--checkpoint") ||
                        word.starts_with("--eval") || word.starts_with(".shell") ||
                        word.starts_with(".system") || word == "-ex";
      if (wipes || runs || (builds && is_coding_word("outward targets", word))) return refuse();
    }
    if (program == "set" && rest.empty()) return refuse();
    check_paths(rest, !only_reads);
  }

  void check_subcommand(std::string_view program, Words rest) {
    auto word = rest.begin();
    while (word != rest.end() && is_option(*word)) {
      word += is_one_of(*word, {"-C", "--prefix", "--filter"}) && word + 1 != rest.end() ? 2 : 1;
    }
    if (word == rest.end() ||
        !is_coding_word("subcommands", fmt::format("{} {}", program, *word))) {
      return refuse();
    }
    if (*word == "run" && word + 1 != rest.end() && is_coding_word("outward targets", word[1]))
      return refuse();
    for (auto each = rest.begin(); each != rest.end(); ++each) {
      if (each->starts_with("--exec") || each->starts_with("-exec") ||
          (*word == "rebase" && *each == "-x"))
        return refuse();
      const bool is_message = each != rest.begin() && is_one_of(each[-1], {"-m", "-am", "--message",
                                                                           "--grep", "-S", "-run"});
      if (!is_message) check_paths(Words(each, 1), program != "git");
    }
  }

  const Project& project_;
  std::vector<std::string>& ways_out_;
  int depth_;
  const ShellCommand* command_ = nullptr;
  std::string folder_;
  bool follows_folder_ = false;
  std::string loop_variable_;
  std::string previous_;
};

}  // namespace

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
