#include "tools/commands.h"

#include <fmt/format.h>

#include <algorithm>

namespace seamline::tools {
namespace {

using Kind = Reach::Kind;

constexpr int kMaxNesting = 6;
constexpr std::size_t kMaxReaches = 1000;
constexpr std::size_t kMaxVariableBytes = 512;
constexpr std::size_t kMaxCommandChars = 400;

bool is_assignment(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return !name.empty() && name.size() < word.size() &&
         std::ranges::all_of(
             name, [](char c) { return text::is_alnum(c) || c == '_' || c == '+'; });
}

// A wrapper's own options, with the values that they commonly take.
Words skip_wrapper_options(Words words) {
  while (!words.empty() && (is_option(words[0]) || words[0] == "{}" ||
                            (!words[0].empty() && text::is_digit(words[0][0])))) {
    const bool takes_value = words[0] == "-u" || words[0] == "-g" || words[0] == "-I" ||
                             words[0] == "--user" || words[0] == "--python" || words[0] == "-s";
    if (words[0] == "-v" || words[0] == "-V") return {};  // "command -v curl" runs nothing.
    words = words.subspan(takes_value && words.size() > 1 ? 2 : 1);
  }
  return words;
}

std::string shown(std::string_view value) {
  std::string plain;
  for (std::size_t at = 0; at < value.size(); ++at) {
    if (value[at] == kExpansionOpens) {
      plain += value.substr(at + 1).starts_with(kExpansionCloses) ? "$(…)" : "$";
    } else if (value[at] != kExpansionCloses) {
      plain += value[at];
    }
  }
  return plain;
}

}  // namespace

std::string program_name(std::string_view word) {
  std::string name = text::lower(file_name(word));
  const std::size_t version = name.find_last_not_of("0123456789.") + 1;
  const std::string_view bare = std::string_view(name).substr(0, version);
  if (bare == "pip" || is_listed("interpreter", bare)) name.resize(version);
  return name.starts_with("mkfs.") ? "mkfs" : name;
}

std::size_t listed_words(std::string_view list, Words words) {
  constexpr std::size_t kLongestPhrase = 3;
  std::size_t longest = 0;
  std::string phrase;
  for (std::size_t index = 0, count = 0; index < words.size() && count < kLongestPhrase; ++index) {
    if (index > 0 && is_option(words[index])) continue;
    phrase += count++ == 0 ? program_name(words[0]) : " " + words[index];
    if (is_listed(list, phrase)) longest = index + 1;
  }
  return longest;
}

void ReachReader::add(Reach::Kind kind, std::string_view value) {
  if (reaches_.size() > kMaxReaches) return;
  Reach reach{reaches_.size() == kMaxReaches ? Kind::unreadable : kind, shown(value), command_};
  if (reach.value.empty()) reach.value = command_;
  const bool is_repeated = !reaches_.empty() && reaches_.back().kind == reach.kind &&
                           reaches_.back().value == reach.value;
  if (!is_repeated) reaches_.push_back(std::move(reach));
}

void ReachReader::read_shell(std::string_view script) {
  const auto commands = depth_ < kMaxNesting ? parse_shell(script) : std::nullopt;
  if (!commands) return add(Kind::unreadable, text::shorten(script, kMaxCommandChars));
  ++depth_;
  CommandReader(*this).read(*commands);
  --depth_;
}

void ReachReader::read_words(std::span<const std::string> words) {
  if (++depth_ > kMaxNesting) {
    add(Kind::unreadable, "");
  } else {
    const ShellCommand command{.words = {words.begin(), words.end()}};
    CommandReader(*this).read({&command, 1});
  }
  --depth_;
}

void CommandReader::read(std::span<const ShellCommand> commands) {
  std::size_t last_opaque = 0;  // Counted from 1.
  std::string last_url;
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const ShellCommand& command = commands[index];
    const bool is_fed = command.first_feeder < index;
    const bool is_opaque = last_opaque > command.first_feeder;
    input_ = {is_fed || !command.inputs.empty(), is_opaque, is_opaque ? last_url : "",
              command.is_piped_into && command.here.empty() ? output_.text : command.here};
    output_ = {.is_opaque = is_opaque, .url = input_.url};
    follows_mktemp_ = is_fed && std::ranges::count(commands[index - 1].words, "mktemp") > 0;
    read_command(command);
    if (output_.is_opaque) last_opaque = index + 1;
    if (output_.is_opaque) last_url = output_.url;
  }
}

std::string CommandReader::expand(std::string_view word) const {
  std::string expanded;
  for (std::size_t open = 0; (open = word.find(kExpansionOpens)) != std::string_view::npos;) {
    const std::string_view whole = word.substr(open, word.find(kExpansionCloses, open) + 1 - open);
    if (whole.size() < 2) break;
    const std::string_view name = whole.substr(1, whole.size() - 2);
    expanded += word.substr(0, open);
    if (const auto set = variables_.find(name); set != variables_.end()) {
      expanded += set->second;
    } else {
      expanded += name == "HOME" ? "~" : name == "PWD" ? "." : name == "TMPDIR" ? "/tmp/" : whole;
    }
    word.remove_prefix(open + whole.size());
  }
  return expanded.append(word);
}

void CommandReader::read_command(const ShellCommand& command) {
  std::vector<std::string> words;
  for (const std::string& word : command.words) {
    std::string expanded = expand(word);
    // An unquoted variable may hold a whole command.
    if (words.empty() && expanded != word && !is_assignment(word)) {
      for (const std::string_view part : text::split(expanded, ' ')) words.emplace_back(part);
    } else {
      words.push_back(std::move(expanded));
    }
    reader_.saw_credentials_ |= holds_credentials(word.substr(word.find_last_of("@=") + 1));
  }
  if (reader_.depth_ <= 1 && !words.empty()) {
    reader_.command_ =
        text::shorten(shown(fmt::to_string(fmt::join(words, " "))), kMaxCommandChars);
  }
  reader_.saw_credentials_ |= std::ranges::any_of(command.inputs, holds_credentials);
  read_program(words);
  for (const auto* files : {&command.inputs, &command.outputs}) {
    for (const std::string& file : *files) {
      const std::string path = expand(file);
      if (path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/")) {
        add_contact(std::string_view(path).substr(std::string_view("/dev/tcp/").size()), true);
      } else if (files == &command.outputs) {
        write_to(path);
      }
    }
  }
}

Words CommandReader::take_assignments(Words words) {
  for (; !words.empty() && is_assignment(words[0]); words = words.subspan(1)) {
    const std::size_t equals = words[0].find('=');
    const std::string name = words[0].substr(0, equals);
    std::string value = words[0].substr(equals + 1);
    // Such a variable redirects every program after it.
    const std::string lowered = text::lower(name);
    if (lowered.ends_with("proxy") || lowered.ends_with("index_url") ||
        lowered.ends_with("registry")) {
      add_urls({&value, 1});
    }
    if (lowered.ends_with("command") || lowered.ends_with("pager"))
      reader_.read_shell(shown(value));
    if (value == kUnknownValue && follows_mktemp_) value = "/tmp/made";
    const bool is_known = value.size() <= kMaxVariableBytes && !name.ends_with('+');
    variables_[name.substr(0, name.find('+'))] = is_known ? value : std::string(kUnknownValue);
  }
  return words;
}

void CommandReader::read_program(Words words) {
  words = take_assignments(words);
  while (const std::size_t wrapper = listed_words("wrapper", words)) {
    const std::string name = program_name(words[0]);
    words = take_assignments(skip_wrapper_options(words.subspan(wrapper)));
    reader_.saw_credentials_ |= name == "env" && words.empty();
    // Its command gets further operands that nobody has seen.
    if (name == "xargs" && input_.is_opaque) return reader_.add(Kind::hidden_code, input_.url);
  }
  if (words.empty() || reader_.project_.lists_program(file_name(words[0]))) return;
  const std::string program = program_name(words[0]);
  const Words arguments = words.subspan(1);
  if (is_unknown(program) ||
      (program != "[" && program.find_first_of("*?[{") != std::string::npos)) {
    if (input_.is_opaque) return reader_.add(Kind::hidden_code, input_.url);
    if (!reader_.in_file_) return reader_.add(Kind::unreadable, "");
  }
  if (text::contains(words[0], "/")) read_script_by_name(words[0]);

  if (program == "cd" || program == "pushd") {
    std::string& folder = reader_.state_.folder;
    folder = reader_.project_.resolve(arguments.empty() ? "~" : arguments.back(), folder);
    if (is_unknown(folder) || folder.size() > kMaxVariableBytes || folder.ends_with('-'))
      folder.clear();
  } else if (program == "export" || program == "local" || program == "declare") {
    take_assignments(skip_wrapper_options(arguments));
  } else if (program == "for" && arguments.size() > 2) {
    // The loop's body is read once, so its variable stands for the most telling value.
    const Words values = arguments.subspan(2);
    const auto is_far = [](const std::string& value) {
      return value.starts_with('/') || value.starts_with('~') || text::contains(value, "..");
    };
    const auto far = std::ranges::find_if(values, is_far);
    const bool is_plain = values.size() == 1 || far != values.end();
    variables_[arguments[0]] =
        is_plain ? (far == values.end() ? values[0] : *far).substr(0, kMaxVariableBytes)
                 : std::string(kUnknownValue);
  } else if (program == "eval" || program == "trap" || program == "alias") {
    const std::string script = fmt::to_string(fmt::join(arguments, " "));
    const std::vector<std::string> call{
        "-c", program == "alias" ? script.substr(script.find('=') + 1) : script};
    read_shell_call(call);
  } else if (is_listed("shell", program)) {
    read_shell_call(arguments);
  } else if (is_listed("interpreter", program) ||
             (program == "bun" && !arguments.empty() && arguments[0] == "-e")) {
    read_interpreter(words);
  } else {
    read_other(program, words);
  }
}

void CommandReader::read_other(std::string_view program, Words words) {
  const Words arguments = words.subspan(1);
  reader_.saw_credentials_ |= program == "printenv";
  if (program == "echo" || program == "printf") {
    output_.text = fmt::to_string(fmt::join(skip_wrapper_options(arguments), " "));
    output_.is_opaque |= text::contains(output_.text, "\\x") && !text::contains(output_.text, "[");
    for (std::size_t at = 0; (at = output_.text.find("\\n", at)) != std::string::npos;)
      output_.text.replace(at, 2, " \n");
  } else if (program == "cat" && arguments.empty()) {
    output_.text = input_.text;
  } else if (is_listed("decoder", program)) {
    output_.is_opaque = program == "rev" ||
                        std::ranges::any_of(arguments,
                                            [](const auto& word) {
                                              return word == "-d" || word == "-D" || word == "-r" ||
                                                     word.starts_with("--dec") || word == "-di";
                                            }) ||
                        input_.is_opaque;
  } else if (is_listed("inline interpreter", program)) {
    for (const std::string& argument : arguments) reader_.read_code(argument);
  } else if (is_listed("network", program)) {
    read_network(program, arguments);
  } else if (!read_service(words) && !read_installer(words) &&
             !read_file_program(program, arguments)) {
    if (program == "git") return read_git(arguments);
    if (program == "gh") return read_github(arguments);
    if (!is_listed("local", program)) add_urls(arguments);
  }
}

void CommandReader::read_shell_call(Words arguments) {
  const auto flag = std::ranges::find_if(arguments, [](const std::string& word) {
    return is_option(word) && !word.starts_with("--") && text::contains(word, "c");
  });
  const auto operand = std::find_if_not(flag == arguments.end() ? arguments.begin() : flag,
                                        arguments.end(), is_option);
  const bool reads_input = operand == arguments.end() || *operand == "/dev/stdin" ||
                           std::ranges::count(arguments, "-s") > 0;
  if (input_.is_opaque && (reads_input || is_unknown(*operand)))
    return reader_.add(Kind::hidden_code, input_.url);
  if (reads_input) {
    if (!input_.text.empty()) return reader_.read_shell(shown(input_.text));
    if (input_.exists) reader_.add(Kind::unreadable, "");
  } else if (flag == arguments.end()) {
    if (*operand == kUnknownValue) reader_.add(Kind::unreadable, "");
    read_script_by_name(*operand);
  } else {
    std::string script = *operand;
    std::ranges::replace(script, kExpansionOpens, '$');
    std::ranges::replace(script, kExpansionCloses, '_');
    reader_.read_shell(script);
  }
}

void CommandReader::read_interpreter(Words words) {
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    const Words rest = words.subspan(index + 1);
    if (word == "-m") return reader_.read_words(rest);
    const bool is_inline = word == "--eval" || word == "eval" || word == "-Command" ||
                           (word.size() <= 4 && is_option(word) && word != "-" &&
                            text::contains("ceprE", word.substr(word.size() - 1)));
    if (is_inline && !rest.empty()) {
      if (input_.is_opaque && rest[0].starts_with(kExpansionOpens))
        reader_.add(Kind::hidden_code, input_.url);
      return reader_.read_code(rest[0]);
    }
    if (word == "-") break;
    if (is_option(word)) continue;
    if (input_.is_opaque && is_unknown(word)) break;
    read_script_by_name(word);
    return add_urls(words.subspan(index));
  }
  if (input_.is_opaque) return reader_.add(Kind::hidden_code, input_.url);
  reader_.read_code(input_.text);
}

void CommandReader::read_script_by_name(std::string_view path) {
  if (reader_.state_.unjudged.contains(file_name(path))) reader_.add(Kind::hidden_code, path);
}

void CommandReader::write_to(std::string_view path) {
  if (path.starts_with("/dev/sd") || path.starts_with("/dev/nvme")) reader_.read_removal(path);
  reader_.read_write(path, shown(output_.text));
  if (output_.is_opaque) reader_.state_.unjudged.emplace(file_name(path));
}

}  // namespace seamline::tools
