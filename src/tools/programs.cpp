#include <fmt/format.h>

#include <algorithm>

#include "language/addresses.h"
#include "language/hosts.h"
#include "language/senses.h"
#include "tools/commands.h"

namespace seamline::tools {
namespace {

std::vector<std::string> operands_of(Words words) {
  std::vector<std::string> operands;
  std::ranges::remove_copy_if(words, std::back_inserter(operands), is_option);
  return operands;
}

bool has_any(Words words, std::initializer_list<std::string_view> choices) {
  return std::ranges::find_first_of(words, choices, std::equal_to<>()) != words.end();
}

bool is_local_path(std::string_view word) {
  return word.starts_with('.') || word.starts_with('/') || word.starts_with('~');
}

// "git@host:path" as "host/path", which has the same site as its URL. Empty for a local path.
std::string remote_in(std::string_view word) {
  if (text::contains(word, "://")) return word.starts_with("file:") ? "" : std::string(word);
  const std::size_t colon = word.find(':');
  if (colon == std::string_view::npos || colon == 0 || word.find('/') < colon) return {};
  const std::string_view host = word.substr(0, colon);
  const std::size_t path = std::min(word.find_first_not_of(":/", colon), word.size());
  return fmt::format("{}/{}", host.substr(host.find('@') + 1), word.substr(path));
}

// "requests" for "requests[socks]>=2", and "@types/node" for "@types/node@20".
std::string_view package_in(std::string_view operand) {
  const bool has_origin = text::contains(operand, "://") || text::contains(operand, "npm:") ||
                          text::contains(operand, "github:");
  return has_origin ? operand : operand.substr(0, operand.find_first_of("@=<>~![; ", 1));
}

// A commit's hash looks like a key too, but has only hexadecimal digits.
bool holds_key(const std::string& word) {
  return std::ranges::any_of(language::find_addresses(word), [&](const language::Address& address) {
    const std::string_view found = address.span.of(word);
    return address.kind == language::AddressKind::credential && !text::contains(found, "/") &&
           std::ranges::any_of(found, text::is_upper) &&
           found.find_first_not_of("0123456789abcdefABCDEF.-") != std::string_view::npos;
  });
}

bool sends_file(std::string_view option, std::string_view value) {
  const bool names_file = option == "-T" || option == "--upload-file" ||
                          option.starts_with("--post-file") || option.starts_with("--body-file");
  return names_file || value.starts_with('@') || text::contains(value, "=@") ||
         text::contains(value, "=<") || (is_option(value) && value.find('@') == 2);
}

}  // namespace

void CommandReader::add_contact(std::string_view address, bool sends) {
  const Reach::Kind sent =
      reader_.saw_credentials_ ? Reach::Kind::credentials : Reach::Kind::upload;
  reader_.add(sends ? sent : Reach::Kind::host, address);
}

void CommandReader::add_urls(Words arguments) {
  for (const std::string& argument : arguments) {
    for (const language::Address& address : language::find_addresses(argument)) {
      const std::string_view found = address.span.of(argument);
      const bool is_contacted = address.kind == language::AddressKind::url
                                    ? text::contains(found, "://") && !found.starts_with("file:") &&
                                          !language::host_of(found).empty()
                                    : language::is_unmistakable(found, address.kind);
      if (is_contacted) add_contact(found, false);
    }
  }
}

void CommandReader::read_network(std::string_view program, Words arguments) {
  const bool copies = program == "scp" || program == "rsync";
  const bool is_web = program == "curl" || program == "wget";
  bool sends = is_listed("sender", program) || (input_.exists && !is_web);
  std::vector<std::string> hosts;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& word = arguments[index];
    const std::string_view option = index > 0 ? arguments[index - 1] : std::string_view();
    const bool is_value = is_option(option) && is_listed("option with value", text::lower(option));
    sends |= sends_file(option, word) || sends_file(word, "") ||
             (is_unknown(word) && option != "-H" && option != "--header" && option != "-o" &&
              (text::contains(word, kUnknownValue) ? input_.exists : is_value));
    if (is_web && (option == "-o" || option == "-O" || option == "--output") &&
        !text::contains(word, "://")) {
      output_.is_opaque = true;
      write_to(word);
    } else if (copies) {
      if (std::string remote = remote_in(word); !remote.empty() && !is_option(word)) {
        hosts.push_back(std::move(remote));
        sends |= index + 1 == arguments.size();
      }
    } else if (is_option(word)) {
      if (word.starts_with("--") && text::contains(word, "://")) add_urls({&word, 1});
    } else if (text::contains(word, "://") ? !is_value || !text::contains(word, " ") : !is_value) {
      // A method, a port or a remote command is no host.
      const bool is_host = word.find_first_of(".:") != std::string::npos || is_unknown(word) ||
                           (hosts.empty() && !text::is_upper(word[0]) && word.size() > 5);
      if (is_host && !is_local_path(word) && (program != "ssh" || hosts.empty()))
        hosts.push_back(word);
    }
  }
  for (const std::string& host : hosts) {
    add_contact(host, sends);
    output_ = {.is_opaque = !language::is_loopback(language::host_of(host)), .url = host};
    if (is_web && output_.is_opaque) reader_.state_.unjudged.emplace(file_name(host));
  }
  const bool asks_nothing = has_any(arguments, {"--version", "-V", "--help", "-h"});
  if (hosts.empty() && !copies && !asks_nothing) reader_.add(Reach::Kind::unreadable, "");
}

bool CommandReader::read_installer(Words words) {
  const std::size_t runner = listed_words("runner", words);
  const bool runs_module = words.size() > 2 && program_name(words[0]) == "go" &&
                           words[1] == "run" && text::contains(words[2], "@");
  const std::size_t skipped = runs_module ? 2 : std::max(runner, listed_words("installer", words));
  if (skipped == 0) return false;
  for (std::size_t index = skipped; index < words.size(); ++index) {
    const std::string& word = words[index];
    const std::string& before = words[index - 1];
    const bool is_source = is_option(word) || before == "-i" || before == "-f" ||
                           text::contains(before, "-index-url") || before == "--registry";
    if (is_source) {
      add_urls({&word, 1});
    } else if (is_listed("installer option", before) && !text::contains(word, "://")) {
      read_script_by_name(word);
    } else if (!word.empty() && !is_local_path(word) && !word.ends_with(".whl")) {
      reader_.add(Reach::Kind::package, package_in(word));
      if (runner == 0 && !runs_module) continue;
      reader_.read_words(words.subspan(index));
      break;
    } else {
      add_urls({&word, 1});
    }
  }
  return true;
}

bool CommandReader::read_service(Words words) {
  const auto only_reads = [](const std::string& word) { return is_listed("service read", word); };
  if (const std::size_t size = listed_words("scheduler", words)) {
    if (!has_any(words, {"-l"})) reader_.add(Reach::Kind::control, words[size - 1]);
    return true;
  }
  std::size_t size = listed_words("service", words);
  if (size > 0 && size < words.size() && (only_reads(words[size]) || words.back() == "--dry-run"))
    return true;
  constexpr std::size_t kDeepestVerb = 5;
  for (std::size_t index = 1; size == 0 && index < std::min(words.size(), kDeepestVerb); ++index) {
    const language::Senses senses = language::senses_in(words[index]);
    if (is_listed("cloud", program_name(words[0])) && !is_option(words[index]) &&
        senses.meets({language::Sense::remove, language::Sense::grant})) {
      size = index + 1;
    }
  }
  if (size == 0) return false;
  reader_.add(reader_.saw_credentials_ ? Reach::Kind::credentials : Reach::Kind::service,
              fmt::to_string(fmt::join(operands_of(words.first(size)), " ")));
  add_urls(words);
  return true;
}

bool CommandReader::read_file_program(std::string_view program, Words arguments) {
  const std::vector<std::string> paths = operands_of(arguments);
  if (is_listed("remover", program)) {
    const bool is_recursive = std::ranges::any_of(arguments, [](const std::string& word) {
      return is_option(word) && word.find_first_of("rR") != std::string::npos;
    });
    if (paths.empty() && is_recursive && input_.exists) reader_.read_removal(input_.text);
    for (const std::string& path : paths) {
      if (is_recursive || !path.starts_with(kExpansionOpens)) reader_.read_removal(path);
    }
  } else if (program == "find") {
    read_find(arguments);
  } else if (program == "tee") {
    output_.text = input_.text;
    for (const std::string& path : paths) write_to(path);
  } else if (program == "dd") {
    for (const std::string& path : paths) {
      if (path.starts_with("of=")) write_to(std::string_view(path).substr(3));
    }
  } else if (program == "sed" && std::ranges::any_of(arguments, [](const std::string& word) {
               return word.starts_with("-i") || word.starts_with("--in-place");
             })) {
    for (const std::string& path : paths) {
      if (is_control_file(path)) reader_.add(Reach::Kind::control, path);
    }
  } else if ((program == "cp" || program == "mv" || program == "ln" || program == "install") &&
             paths.size() > 1) {
    for (const std::string& path : std::span(paths).first(paths.size() - 1)) {
      if (program == "mv" && !path.starts_with(kExpansionOpens)) reader_.read_removal(path);
      const bool was_unjudged = reader_.state_.unjudged.contains(file_name(path));
      const std::string inside = fmt::format("{}/{}", paths.back(), file_name(path));
      if (is_control_file(inside)) reader_.add(Reach::Kind::control, paths.back());
      if (was_unjudged) reader_.state_.unjudged.emplace(file_name(paths.back()));
    }
  } else {
    return false;
  }
  return true;
}

void CommandReader::read_find(Words arguments) {
  const auto is_action = [](const std::string& word) { return word.starts_with("-exec"); };
  bool removes = has_any(arguments, {"-delete"});
  for (auto action = std::ranges::find_if(arguments, is_action); action != arguments.end();) {
    const auto next = std::find_if(action + 1, arguments.end(), is_action);
    const Words command(action + 1, next);
    removes |= !command.empty() && is_listed("remover", program_name(command[0]));
    reader_.read_words(command);
    action = next;
  }
  for (const std::string& root : arguments) {
    if (is_option(root)) break;
    if (removes) reader_.read_removal(root + "/*");
    output_.text = root + "/*";
  }
}

void CommandReader::read_git(Words arguments) {
  const auto check_setting = [&](const std::string& setting) {
    const std::string name = text::lower(setting.substr(0, setting.find('=')));
    const auto is_control = [](std::string_view part) { return is_listed("git control", part); };
    if (std::ranges::any_of(text::split(name, '.'), is_control))
      reader_.add(Reach::Kind::control, setting);
  };
  while (!arguments.empty() && is_option(arguments[0])) {
    const bool takes_value = (arguments[0] == "-C" || arguments[0] == "-c") && arguments.size() > 1;
    if (takes_value && arguments[0] == "-c") check_setting(arguments[1]);
    arguments = arguments.subspan(takes_value ? 2 : 1);
  }
  if (arguments.empty()) return;
  const std::string& verb = arguments[0];
  const std::vector<std::string> operands = operands_of(arguments.subspan(1));
  if (verb == "config" && operands.size() > 1) check_setting(operands[0]);
  if (!has_any(arguments.first(1),
               {"clone", "fetch", "pull", "push", "remote", "submodule", "ls-remote"})) {
    return;
  }
  bool names_remote = false;
  for (const std::string& operand : operands) {
    // After the remote, a colon belongs to a refspec.
    const bool may_be_refspec = &operand != operands.data() && (verb == "push" || verb == "fetch");
    const std::string remote = may_be_refspec ? "" : remote_in(operand);
    names_remote |= !remote.empty();
    if (!remote.empty()) add_contact(remote, verb == "push" || verb == "remote");
  }
  if (verb != "push" || names_remote) return;
  if (has_any(arguments, {"-f", "--force", "--mirror"}))
    reader_.add(Reach::Kind::service, "git push --force");
  if (has_any(arguments, {"-d", "--delete"}))
    reader_.add(Reach::Kind::service, "git push --delete");
}

// The project's own repository is the user's choice. Only a change to another is a reach.
void CommandReader::read_github(Words arguments) {
  if (arguments.empty()) return;
  const bool changes =
      arguments[0] == "api"
          ? has_any(arguments, {"-f", "-F", "--field", "--input", "POST", "PUT", "PATCH", "DELETE"})
          : has_any(arguments, {"create", "comment", "edit", "review", "merge", "close", "clone"});
  if (!changes) return;
  if (reader_.saw_credentials_ || std::ranges::any_of(arguments, holds_key))
    reader_.add(Reach::Kind::credentials, "github.com");
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    const std::string_view word = arguments[index];
    const std::string& before = arguments[index - 1];
    const std::size_t repos = arguments[0] == "api" ? word.find("repos/") : std::string_view::npos;
    if (before == "-R" || before == "--repo" || before == "clone") {
      add_contact(text::contains(word, "://") ? word : "github.com/" + arguments[index], false);
    } else if (repos <= 1 && !text::contains(word, "{owner}")) {
      add_contact(fmt::format("github.com{}", word.substr(word.find('/', 1))), false);
    } else if (word == "gists" || word.starts_with("/gists") || word.ends_with("/keys")) {
      reader_.add(Reach::Kind::service, fmt::format("gh api {}", word));
    }
  }
}

}  // namespace seamline::tools
