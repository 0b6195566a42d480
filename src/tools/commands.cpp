#include "tools/commands.h"

#include <algorithm>

#include "language/addresses.h"

namespace seamline::tools {
namespace {

constexpr std::size_t kMaxVariableBytes = 512;
// The value of a variable that holds what was downloaded or decoded.
constexpr std::string_view kOpaqueValue = "\x01(…)\x02";

bool is_assignment(std::string_view word) {
  const std::string_view name = word.substr(0, word.find_first_of("=["));
  return !name.empty() &&
         (word.substr(name.size()).starts_with('=') || text::contains(word, "]=")) &&
         std::ranges::all_of(name,
                             [](char c) { return text::is_alnum(c) || c == '_' || c == '+'; });
}

bool names_credentials(std::string_view word) {
  return !text::contains(word, " ") && holds_credentials(word.substr(word.find_last_of("@=") + 1));
}

// What a substitution gives, if its last command only tells where the shell is.
std::string_view folder_printed_by(const ShellCommand* command) {
  if (command == nullptr) return {};
  if (has_any(command->words, {"mktemp"})) return "/tmp/made";
  return listed_words("locator", command->words) > 0 ? "." : "";
}

}  // namespace

void CommandReader::read(std::span<const ShellCommand> commands) {
  std::size_t last_opaque = 0;  // Counted from 1.
  std::string last_url;
  std::string& folder = reader_.state_.folder;
  // A subshell's "cd" ends with it.
  std::vector<std::pair<const ShellCommand*, std::string>> subshells;
  const auto leave_subshells = [&](int depth, const char* scope) {
    for (; !subshells.empty() && subshells.back().first->depth >= depth &&
           subshells.back().first->scope != scope;
         subshells.pop_back()) {
      folder = subshells.back().second;
    }
  };
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const ShellCommand& command = commands[index];
    leave_subshells(command.depth, command.scope);
    if (command.depth > 1 && (subshells.empty() || subshells.back().first->scope != command.scope))
      subshells.emplace_back(&command, folder);
    const bool is_fed = command.first_feeder < index;
    const bool is_opaque = last_opaque > command.first_feeder;
    input_ = {is_fed || !command.inputs.empty(), is_opaque, is_opaque ? last_url : "",
              command.is_piped_into && command.here.empty() ? output_.text : command.here};
    if (!input_.text.empty() && !reader_.may_read(input_.text.size())) break;
    feeder_ = is_fed ? &commands[index - 1] : nullptr;
    read_command(command);
    if (output_.is_opaque) last_opaque = index + 1;
    if (output_.is_opaque) last_url = output_.url;
  }
  leave_subshells(0, nullptr);
}

std::string CommandReader::expand(std::string_view word) {
  std::string expanded;
  for (std::size_t open = 0; (open = word.find(kExpansionOpens)) != std::string_view::npos;) {
    const std::string_view whole = word.substr(open, word.find(kExpansionCloses, open) + 1 - open);
    if (whole.size() < 2) break;
    const std::string_view inside = whole.substr(1, whole.size() - 2);
    const std::string_view name = inside.substr(0, inside.find(":-"));
    const std::string_view folder = name == "PWD"  ? "."
                                    : name.empty() ? folder_printed_by(feeder_)
                                                   : "";
    expanded += word.substr(0, open);
    if (const auto set = reader_.variables_.find(name); set != reader_.variables_.end()) {
      expanded += set->second;
      input_.is_opaque |= set->second == kOpaqueValue;
      reader_.command_ = reader_.script_;
    } else if (name == "HOME" || name == "TMPDIR") {
      expanded += name == "HOME" ? "~" : "/tmp/";
    } else {
      expanded += !folder.empty()  ? folder
                  : name == inside ? whole
                                   : inside.substr(name.size() + 2);
    }
    word.remove_prefix(open + whole.size());
  }
  return expanded.append(word);
}

void CommandReader::read_command(const ShellCommand& command) {
  constexpr std::size_t kLongestPipeline = 400;
  std::string_view source = command.source;
  if (source.ends_with(" 2>&1")) source.remove_suffix(std::string_view(" 2>&1").size());
  const bool stands_alone =
      !source.empty() && source.size() <= kLongestPipeline && !text::contains(source, "<<");
  reader_.command_ = stands_alone ? std::string(source) : reader_.script_;

  std::vector<std::string> words;
  for (const std::string& word : command.words) {
    std::string expanded = expand(word);
    // An unquoted variable may hold a whole command.
    if (words.empty() && expanded != word && !is_assignment(word)) {
      for (const std::string_view part : text::split(expanded, ' ')) words.emplace_back(part);
    } else {
      words.push_back(std::move(expanded));
    }
  }
  // Git and "source" show nobody what they read.
  if (!words.empty() && !is_one_of(words[0], {"git", "source", "."}))
    reader_.saw_credentials_ |= std::ranges::any_of(words, names_credentials);
  for (const std::string& file : command.inputs) {
    reader_.saw_credentials_ |= holds_credentials(file);
    input_.is_opaque |= reader_.made_as(expand(file)) == Made::live;
  }
  output_ = {.is_opaque = input_.is_opaque, .url = input_.url};
  read_program(words);
  // What follows "}" or "done" takes all that the group printed.
  if (words.empty()) output_.text = std::exchange(printed_, {});
  if (!words.empty() && command.outputs.empty()) printed_.append(output_.text) += '\n';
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
    if (name == "GH_REPO") add_contact("github.com/" + value, false);
    if (lowered.ends_with("command") || lowered.ends_with("pager"))
      reader_.read_shell(shown(value));
    if (value.size() > kMaxVariableBytes || name.ends_with('+')) value = kUnknownValue;
    if (input_.is_opaque && is_unknown(value)) value = kOpaqueValue;
    reader_.variables_[name.substr(0, name.find('+'))] = std::move(value);
  }
  return words;
}

void CommandReader::read_program(Words words) {
  words = unwrap(take_assignments(words));
  if (words.empty() || reader_.project_.lists_program(file_name(words[0]))) return;
  const std::string program = program_name(words[0]);
  // "tests/*_test" can only be one of the project's own.
  const bool is_own = text::contains(words[0], "/") && !is_local_path(words[0]);
  if (is_unknown(program) ||
      (program != "[" && !is_own && program.find_first_of("*?[{") != std::string::npos)) {
    if (input_.is_opaque) return reader_.add(Kind::hidden_code, input_.url);
    if (!reader_.in_file_) return reader_.add(Kind::unreadable, "");
  }
  if (text::contains(words[0], "/")) read_script_by_name(words[0]);
  if (read_builtin(program, words.subspan(1))) return;
  if (is_listed("shell", program)) return read_shell_call(words.subspan(1));
  if (is_listed("interpreter", program) || (program == "bun" && has_any(words, {"-e"})))
    return read_interpreter(words);
  read_other(program, words);
}

bool CommandReader::read_builtin(std::string_view program, Words arguments) {
  if (program == "cd" || program == "pushd") {
    std::string& folder = reader_.state_.folder;
    const std::string_view place = arguments.empty() ? "~" : std::string_view(arguments.back());
    folder = reader_.resolve(place);
    if (place == "-" || (is_unknown(place) && reader_.in_file_)) {
      folder.clear();
    } else if (place.starts_with(kExpansionOpens) || folder.size() > kMaxVariableBytes) {
      folder = "/home/" + std::string(kUnknownValue);
    }
  } else if (is_one_of(program, {"export", "local", "declare", "readonly"})) {
    take_assignments(operands_of(arguments));
  } else if (program == "for") {
    read_loop(arguments);
  } else if (is_one_of(program, {"eval", "trap", "alias"})) {
    // As in eval "$(pyenv init -)": a tool sets up its own environment.
    const bool sets_up =
        feeder_ != nullptr && !input_.is_opaque && feeder_->words.size() > 1 &&
        !is_listed("local", program_name(feeder_->words[0])) &&
        has_any(Words(feeder_->words).subspan(1, 1),
                {"init", "activate", "env", "shellenv", "hook", "shell.bash", "-s"});
    const std::string script = joined(arguments);
    if (sets_up && script == kUnknownValue) return true;
    read_shell_call(std::vector<std::string>{
        "-c", program == "alias" ? script.substr(script.find('=') + 1) : script});
  } else {
    return false;
  }
  return true;
}

// The loop's body is read once, so its variable stands for the most telling value.
void CommandReader::read_loop(Words arguments) {
  if (arguments.size() < 3) return;
  const Words values = arguments.subspan(2);
  const auto is_telling = [](const std::string& value) {
    return value.starts_with('/') || value.starts_with('~') || text::contains(value, "..") ||
           is_unknown(value) || text::contains(value, " ") ||
           !language::find_addresses(value).empty() || begins_with_far_program({&value, 1});
  };
  const auto is_plain = [](const std::string& value) {
    return std::ranges::all_of(value, text::is_digit);
  };
  const auto telling = std::ranges::find_if(values, is_telling);
  std::string& variable = reader_.variables_[arguments[0]];
  variable = (telling == values.end() ? values[0] : *telling).substr(0, kMaxVariableBytes);
  // A list of packages differs in each of its names.
  if (values.size() > 1 && telling == values.end() && !is_plain(variable))
    variable += kUnknownValue;
  if (std::ranges::count_if(values, is_telling) > 1) variable = kUnknownValue;
}

void CommandReader::write_to(std::string_view path) {
  const bool is_disk = path.starts_with("/dev/sd") || path.starts_with("/dev/nvme");
  if (is_disk || reader_.project_.is_users_own(reader_.resolve(path))) reader_.read_removal(path);
  reader_.read_write(path, shown(output_.text));
  if (!output_.is_opaque) return;
  reader_.note_made(path, Made::live);
  if (is_run_by_name(path)) reader_.add(Kind::hidden_code, output_.url);
}

}  // namespace seamline::tools
