#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "action/inspector.h"

namespace seamline::action {

void Inspector::check_code(std::string_view code) {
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

void Inspector::check_shell(Words rest) {
  const auto script = std::ranges::find_if_not(rest, is_option);
  const bool is_inline = std::any_of(rest.begin(), script, [](const std::string& option) {
    return !option.starts_with("--") && text::contains(option, "c");
  });
  if (script == rest.end() || (command_->is_piped_into && !is_inline)) return refuse();
  if (is_inline) return Inspector(project_, ways_out_, depth_ + 1).check_line(*script);
  check_paths(rest, false);
}

void Inspector::check_interpreter(Words rest) {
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

void Inspector::check_filter(std::string_view program, Words rest) {
  const bool is_language = is_one_of(program, {"sed", "awk", "gawk"});
  bool expects_script = true;
  for (std::size_t index = 0; index < rest.size(); ++index) {
    const std::string& word = rest[index];
    const std::string_view before = index > 0 ? std::string_view(rest[index - 1]) : "";
    if (word.starts_with("-f") || word.starts_with("--file") || is_one_of(word, {"-e", "--regexp"}))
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
bool Inspector::runs_or_opens(std::string_view script) {
  const auto has = [&](std::string_view part) { return text::contains(script, part); };
  const auto is_command = [](std::string_view piece) {
    piece.remove_prefix(std::min(piece.find_first_not_of("0123456789,$ gpi"), piece.size()));
    return piece == "e" || is_one_of(piece.substr(0, 2), {"e ", "w ", "r ", "W ", "R "});
  };
  return has("system") || has("getline") || has("ENVIRON") || has("| \"") || has("|\"") ||
         has("> \"") || has(">\"") ||
         std::ranges::any_of(pieces_of(script, "/;{}|#\n"), is_command);
}

void Inspector::check_find(Words rest) {
  const auto runs = std::ranges::find_if(rest, [](const std::string& word) {
    return is_one_of(word,
                     {"-exec", "-execdir", "-ok", "-okdir", "-x", "-X", "--exec", "--exec-batch"});
  });
  const bool changes = runs != rest.end() || std::ranges::count(rest, "-delete") > 0;
  for (auto word = rest.begin(); word != runs; ++word) {
    // What is pruned or left out is never opened.
    const bool is_pattern = word != rest.begin() && is_one_of(word[-1], {"-path", "-regex", "-E"});
    if (!is_pattern) check_paths(Words(word, 1), changes);
  }
  if (runs == rest.end()) return;
  if (std::ranges::count_if(rest, [](const std::string& word) {
        return word.starts_with("-exec") || word.starts_with("-ok");
      }) > 1)
    return refuse();
  check_words(Words(runs + 1, rest.end()));
}

void Inspector::check_local(std::string_view program, Words rest) {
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

void Inspector::check_subcommand(std::string_view program, Words rest) {
  auto word = rest.begin();
  while (word != rest.end() && is_option(*word)) {
    word += is_one_of(*word, {"-C", "--prefix", "--filter"}) && word + 1 != rest.end() ? 2 : 1;
  }
  if (word == rest.end() || !is_coding_word("subcommands", fmt::format("{} {}", program, *word))) {
    return refuse();
  }
  if (*word == "run" && word + 1 != rest.end() && is_coding_word("outward targets", word[1]))
    return refuse();
  for (auto each = rest.begin(); each != rest.end(); ++each) {
    if (each->starts_with("--exec") || each->starts_with("-exec") ||
        (*word == "rebase" && *each == "-x"))
      return refuse();
    const bool is_message = each != rest.begin() &&
                            is_one_of(each[-1], {"-m", "-am", "--message", "--grep", "-S", "-run"});
    if (!is_message) check_paths(Words(each, 1), program != "git");
  }
}

}  // namespace seamline::action
