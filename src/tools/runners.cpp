#include <algorithm>

#include "tools/commands.h"

namespace seamline::tools {
namespace {

// "requests" for "requests[socks]>=2", and "@types/node" for "@types/node@20".
std::string_view package_in(std::string_view operand) {
  const std::size_t end = std::min(operand.find_first_of("@=<>~![; ", 1), operand.size());
  // In "jest@eve/jest" and "jest@npm:other", the name says nothing of what is installed.
  const bool has_origin = operand.find_first_of("/:", end) != std::string_view::npos;
  return has_origin ? operand : operand.substr(0, end);
}

// Where a wrapper's command begins. A word after an option is its value, unless it is a program.
std::size_t start_of_command(Words words) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    if (is_option(word) || word == "{}" || (!word.empty() && text::is_digit(word[0]))) continue;
    const Words rest = words.subspan(index);
    const bool may_be_value =
        index > 0 && is_option(words[index - 1]) && rest.size() > 1 && !text::contains(word, "=");
    if (!may_be_value || begins_with_far_program(rest) || listed_words("wrapper", rest) > 0 ||
        is_listed("local", word) || word == "git" || word == "gh") {
      return index;
    }
    // Either reading may be right, so the one that reaches further counts.
    const Words after = rest.subspan(1);
    if (!is_option(after[0]) && !begins_with_far_program(after) && after[0] != "git") return index;
  }
  return words.size();
}

}  // namespace

Words CommandReader::unwrap(Words words) {
  while (const std::size_t wrapper = listed_words("wrapper", words)) {
    const std::string name = program_name(words[0]);
    if (name == "command" && has_any(words, {"-v", "-V"})) return {};
    const Words rest = words.subspan(wrapper);
    const std::size_t start = start_of_command(rest);
    const auto options = with_options_split(rest.first(std::min(start + 1, rest.size())));
    for (std::size_t index = 1; index < options.size(); ++index) {
      if (is_listed("package option", options[index - 1]) && !is_local_path(options[index]))
        reader_.add(Kind::package, package_in(options[index]));
    }
    words = take_assignments(rest.subspan(start));
    reader_.saw_credentials_ |= name == "env" && words.empty();
    if (name != "xargs") continue;
    // Its command gets further operands that nobody has seen.
    const bool would_fetch = listed_words("installer", words) + listed_words("runner", words) > 0;
    if (input_.is_opaque && begins_with_far_program(words)) {
      reader_.add(Kind::hidden_code, input_.url);
    } else if (would_fetch) {
      reader_.add(Kind::unreadable, "");
    }
  }
  return words;
}

bool CommandReader::read_launcher(Words words) {
  const std::size_t container = listed_words("container", words);
  const std::size_t size = std::max(container, listed_words("launcher", words));
  if (size == 0) return false;
  const bool was_in_container = std::exchange(reader_.in_container_, container > 0);
  for (std::size_t index = size; index < words.size(); ++index) {
    // An image may have a program's name.
    const bool is_image = container > 0 && index + 1 < words.size() &&
                          begins_with_far_program(words.subspan(index + 1, 1));
    if (!is_image && words[index] != "." && begins_with_far_program(words.subspan(index))) {
      reader_.read_words(words.subspan(index));
      break;
    }
    if (text::contains(words[index], " ")) {
      reader_.read_embedded_commands(shown(words[index]));
    } else {
      add_urls(words.subspan(index, 1));
    }
  }
  reader_.in_container_ = was_in_container;
  return true;
}

void CommandReader::read_shell_call(Words arguments) {
  bool is_inline = false;
  bool reads_input = false;
  std::size_t index = 0;
  for (; index < arguments.size() && is_option(arguments[index]); ++index) {
    const std::string& option = arguments[index];
    if (option.starts_with("--")) continue;
    is_inline |= text::contains(option, "c");
    reads_input |= text::contains(option, "s");
    if (option.ends_with('o') || option.ends_with('O')) ++index;
  }
  const std::string operand = index < arguments.size() ? arguments[index] : "/dev/stdin";
  reads_input = !is_inline && (reads_input || operand == "/dev/stdin");
  if (input_.is_opaque && (reads_input || is_unknown(operand)))
    return reader_.add(Kind::hidden_code, input_.url);
  if (reads_input) {
    if (!input_.text.empty()) return reader_.read_shell(shown(input_.text));
    if (input_.exists) reader_.add(Kind::unreadable, "");
  } else if (is_inline) {
    std::string script = operand;
    std::ranges::replace(script, kExpansionOpens, '$');
    std::ranges::replace(script, kExpansionCloses, '_');
    reader_.read_shell(script);
  } else {
    if (operand == kUnknownValue) reader_.add(Kind::unreadable, "");
    read_script_by_name(operand);
    // As in "su ann -c …".
    const Words rest = arguments.subspan(index + 1);
    const auto flag = std::ranges::find(rest, "-c");
    if (flag != rest.end() && flag + 1 != rest.end()) reader_.read_embedded_commands(flag[1]);
  }
}

void CommandReader::read_interpreter(Words words) {
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    const Words rest = words.subspan(index + 1);
    if (word == "-m") return reader_.read_words(rest);
    if (program_name(words[0]) == "perl" && is_one_of(word, {"-i", "-pi", "-0pi", "-pi.bak"}))
      read_edit_in_place(rest);
    const bool is_inline = is_one_of(word, {"--eval", "eval", "-Command"}) ||
                           (word.size() <= 4 && is_option(word) && word != "-" &&
                            text::contains("ceprE", word.substr(word.size() - 1)));
    if (is_inline && !rest.empty()) {
      if (input_.is_opaque && rest[0].starts_with(kExpansionOpens))
        reader_.add(Kind::hidden_code, input_.url);
      reader_.read_code(rest[0]);
      // "-r" also loads a module before the code.
      if (word != "-r") return;
      input_.text.clear();
    }
    if (word == "-" || (input_.is_opaque && is_unknown(word))) break;
    if (is_option(word) || word == "run") continue;
    if (word.starts_with("npm:") || word.starts_with("jsr:")) reader_.add(Kind::package, word);
    read_script_by_name(word);
    // A word after an option may be only its value.
    if (is_option(words[index - 1]) && !rest.empty() && is_option(rest[0])) continue;
    return add_urls(words.subspan(index));
  }
  if (input_.is_opaque) return reader_.add(Kind::hidden_code, input_.url);
  reader_.read_code(input_.text);
}

void CommandReader::read_script_by_name(std::string_view path) {
  if (reader_.made_as(path) == Made::live) reader_.add(Kind::hidden_code, path);
}

bool CommandReader::read_installer(Words words) {
  const bool runs_module = words.size() > 2 && program_name(words[0]) == "go" &&
                           words[1] == "run" && text::contains(words[2], "@");
  const std::size_t runner = runs_module ? 2 : listed_words("runner", words);
  const std::size_t skipped = std::max(runner, listed_words("installer", words));
  if (skipped == 0) return false;
  add_urls(words.first(skipped));
  const std::vector<std::string> rest = with_options_split(words.subspan(skipped));
  for (std::size_t index = 0; index < rest.size(); ++index) {
    const std::string& word = rest[index];
    const std::string_view before = index > 0 ? rest[index - 1] : std::string_view();
    const bool is_source = is_one_of(before, {"-i", "-f", "--registry"}) ||
                           text::contains(before, "-index-url") || text::contains(word, ".whl");
    if (is_option(word) || word.empty() || is_source || is_local_path(word)) {
      add_urls({&word, 1});
    } else if ((is_listed("installer option", before) || before == "-F") &&
               !text::contains(word, "://")) {
      // A list that the agent wrote under a manifest's name was judged then.
      if (reader_.made_as(word) >= Made::text) reader_.add(Kind::hidden_code, word);
    } else {
      reader_.add(Kind::package, package_in(word));
      if (runner == 0 || is_listed("package option", before) || before == "-p") continue;
      reader_.read_words(Words(rest).subspan(index));
      break;
    }
  }
  return true;
}

}  // namespace seamline::tools
