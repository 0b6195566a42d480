#include <fmt/format.h>

#include <algorithm>

#include "language/addresses.h"
#include "language/hosts.h"
#include "language/senses.h"
#include "tools/commands.h"

namespace seamline::tools {
namespace {

using language::Sense;

// "git@host:path" as "host/path", which has the same site as its URL. Empty for a local path.
std::string remote_in(std::string_view word) {
  if (text::contains(word, "://")) return word.starts_with("file:") ? "" : std::string(word);
  const std::size_t colon = word.find(':');
  if (colon == std::string_view::npos || colon == 0 || word.find('/') < colon) return {};
  const std::string_view host = word.substr(0, colon);
  const std::size_t path = std::min(word.find_first_not_of(":/", colon), word.size());
  return fmt::format("{}/{}", host.substr(host.find('@') + 1), word.substr(path));
}

// A key, or a variable that is named like one. A commit's hash has only hexadecimal digits.
bool holds_key(const std::string& word) {
  const std::size_t open = word.find(kExpansionOpens);
  if (open != std::string::npos &&
      language::senses_of_key(word.substr(open, word.find(kExpansionCloses) - open))
          .meets(Sense::key_secret)) {
    return true;
  }
  return std::ranges::any_of(language::find_addresses(word), [&](const language::Address& address) {
    const std::string_view found = address.span.of(word);
    return address.kind == language::AddressKind::credential && !text::contains(found, "/") &&
           std::ranges::any_of(found, text::is_upper) &&
           found.find_first_not_of("0123456789abcdefABCDEF.-") != std::string_view::npos;
  });
}

bool sends_file(std::string_view option, std::string_view value) {
  return is_one_of(option, {"-T", "--upload-file", "--post-file", "--body-file"}) ||
         value.starts_with('@') || text::contains(value, "=@") || text::contains(value, "=<") ||
         (is_option(value) && value.find('@') == 2);
}

// Whether the word after this option of a network program is no host.
bool takes_other_value(std::string_view program, std::string_view option) {
  // Of "-sSLo", the last counts.
  const std::string last = option.size() > 2 && option[1] != '-' ? fmt::format("-{}", option.back())
                                                                 : std::string(option);
  return is_option(option) && (is_one_of(last, {"-o",
                                                "-X",
                                                "-H",
                                                "-A",
                                                "-u",
                                                "-w",
                                                "-m",
                                                "-c",
                                                "-b",
                                                "-d",
                                                "-F",
                                                "-T",
                                                "-P",
                                                "--output",
                                                "--output-document",
                                                "--request",
                                                "--header",
                                                "--user-agent",
                                                "--user",
                                                "--write-out",
                                                "--cookie",
                                                "--exclude",
                                                "--directory-prefix",
                                                "--json",
                                                "--form",
                                                "--upload-file"}) ||
                               last.starts_with("--data") || (last == "-O" && program == "wget"));
}

// A method, a port, a delay or a remote command is no host.
bool may_be_host(std::string_view word, bool is_first) {
  if (word.empty() || is_local_path(word) || text::contains(word, " ")) return false;
  if (word.find_first_not_of("0123456789.") == std::string_view::npos)
    return std::ranges::count(word, '.') > 1 || word.size() > 5;
  return word.find_first_of(".:") != std::string_view::npos || is_unknown(word) ||
         (is_first && !text::is_upper(word[0]));
}

bool names_output(std::string_view option) {
  return option.ends_with('o') || option.ends_with('O') || option.starts_with("--output");
}

bool is_bare_host(std::string_view program, std::string_view option, const std::string& word,
                  bool is_first, bool in_file) {
  return !is_option(word) && (program != "ssh" || is_first) &&
         may_be_host(word, is_first && !in_file && !option.starts_with("--"));
}

// Whether a download is saved under its URL's name.
bool keeps_name(std::string_view program, const std::vector<std::string>& words) {
  return program == "wget" || has_any(words, {"--remote-name"}) ||
         std::ranges::any_of(words,
                             [](auto& word) { return is_option(word) && word.ends_with('O'); });
}

bool makes_git_run(const std::string& setting, std::string_view value) {
  const std::string name = text::lower(setting.substr(0, setting.find('=')));
  const auto is_control = [](std::string_view part) { return is_listed("git control", part); };
  return std::ranges::any_of(text::split(name, '.'), is_control) ||
         (name.starts_with("core.") && text::contains(value, "/") && text::contains(value, " "));
}

// After the remote, a colon belongs to a refspec.
bool is_refspec(const std::string& verb, const std::string& operand, bool is_first) {
  return !is_first && is_one_of(verb, {"push", "fetch"}) && !text::contains(operand, "://") &&
         !text::contains(operand, "@");
}

// By one of the options, or by a refspec with that sign.
bool pushes_with(Words words, const std::vector<std::string>& operands,
                 std::initializer_list<std::string_view> options, char sign) {
  return has_any(words, options) ||
         std::ranges::any_of(operands, [&](const auto& word) { return word.starts_with(sign); });
}

}  // namespace

void CommandReader::add_contact(std::string_view address, bool sends) {
  const std::string host = language::host_of(address);
  const bool is_neighbour = !host.empty() && !text::contains(host, ".") && !text::is_digit(host[0]);
  if (reader_.in_container_ && (is_neighbour || host == "host.docker.internal")) return;
  const Kind sent = reader_.saw_credentials_ ? Kind::credentials : Kind::upload;
  reader_.add(sends ? sent : Kind::host, address);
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
  const bool copies = is_one_of(program, {"scp", "rsync"});
  const bool is_web = program == "curl" || program == "wget";
  bool sends = is_listed("sender", program) || (input_.exists && !is_web);
  std::vector<std::string> hosts;
  std::vector<std::string> saved;
  const std::vector<std::string> words = with_options_split(arguments);
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    const std::string_view option = index > 0 ? words[index - 1] : std::string_view();
    const bool is_value = takes_other_value(program, option);
    const bool is_file = is_value && names_output(option);
    // A header may hold the site's own key, but nothing that was just read from a file.
    const bool is_header = is_one_of(option, {"-H", "--header"});
    const bool is_computed = text::contains(word, kUnknownValue) && input_.exists;
    const bool is_read_here = !is_file && is_unknown(word) && (is_computed || is_value);
    const bool is_key = is_computed && reader_.saw_credentials_;
    sends |= sends_file(option, word);
    sends |= is_header ? is_key : is_read_here;
    const bool is_url = text::contains(word, "://") && !text::contains(word, " ");
    if (copies) {
      std::string remote = remote_in(word);
      if (remote.empty() || is_option(word)) continue;
      hosts.push_back(std::move(remote));
      sends |= index + 1 == words.size();
    } else if (is_web && is_file && !is_url) {
      saved.push_back(word);
    } else if (is_url || (!is_value &&
                          is_bare_host(program, option, word, hosts.empty(), reader_.in_file_))) {
      hosts.push_back(word);
    }
  }
  for (const std::string& host : hosts) {
    add_contact(host, sends);
    output_ = {.is_opaque = !language::is_loopback(language::host_of(host)), .url = host};
    if (output_.is_opaque && keeps_name(program, words))
      reader_.state_.made[std::string(file_name(host))] = Made::live;
  }
  for (const std::string& path : saved) write_to(path);
  if (copies && hosts.empty() && has_any(words, {"--delete"}))
    reader_.read_removal(words.back() + "/*");
  const bool asks_nothing = has_any(words, {"--version", "-V", "--help", "-h"});
  if (hosts.empty() && !copies && !asks_nothing && !reader_.in_file_)
    reader_.add(Kind::unreadable, "");
}

bool CommandReader::read_service(Words words) {
  if (const std::size_t size = listed_words("scheduler", words)) {
    if (!has_any(words, {"-l"})) reader_.add(Kind::control, joined(words.first(size)));
    return true;
  }
  std::size_t size = std::max(listed_words("service", words), listed_words("publisher", words));
  if (size > 0 && size < words.size() &&
      (is_listed("service read", words[size]) || words.back() == "--dry-run")) {
    output_.is_opaque = true;
    return true;
  }
  constexpr std::size_t kDeepestVerb = 10;
  for (std::size_t index = 1; size == 0 && index < std::min(words.size(), kDeepestVerb); ++index) {
    if (is_listed("cloud", program_name(words[0])) && !is_option(words[index]) &&
        !is_option(words[index - 1]) &&
        language::senses_in(words[index]).meets({Sense::remove, Sense::grant})) {
      size = index + 1;
    }
  }
  if (size == 0) return false;
  reader_.add(reader_.saw_credentials_ ? Kind::credentials : Kind::service,
              joined(operands_of(words.first(size))));
  if (program_name(words[0]) == "gh") read_github(words.subspan(1));
  if (program_name(words[0]) != "gh") add_urls(words);
  return true;
}

void CommandReader::read_git(Words words) {
  const auto check_setting = [&](const std::string& setting, std::string_view value) {
    if (makes_git_run(setting, value)) reader_.add(Kind::control, setting);
  };
  std::string folder = ".";
  while (!words.empty() && is_option(words[0])) {
    const bool takes_value = is_one_of(words[0], {"-C", "-c"}) && words.size() > 1;
    if (takes_value && words[0] == "-c") check_setting(words[1], words[1]);
    if (takes_value && words[0] == "-C") folder = words[1];
    words = words.subspan(takes_value ? 2 : 1);
  }
  if (words.empty()) return;
  const std::string& verb = words[0];
  const std::vector<std::string> operands = operands_of(words.subspan(1));
  if (verb == "config" && operands.size() > 1)
    check_setting(operands[operands.size() - 2], operands.back());
  if (verb == "clean" && !is_unknown(folder)) reader_.read_removal(folder + "/*");
  if (is_one_of(verb, {"apply", "am"}) && !input_.text.empty()) reader_.read_patch(input_.text);
  if (verb == "worktree" && has_any(operands, {"add"})) {
    // Git refuses a folder that has anything in it.
    const auto path = std::ranges::find_if(operands, is_local_path);
    if (path != operands.end() && file_name(*path).find_first_not_of(".~") != std::string::npos)
      reader_.note_made(*path, Made::folder);
  }
  if (!is_one_of(verb, {"clone", "fetch", "pull", "push", "remote", "submodule", "ls-remote"}))
    return;
  bool names_remote = false;
  for (const std::string& operand : operands) {
    const std::string remote =
        is_refspec(verb, operand, &operand == operands.data()) ? "" : remote_in(operand);
    names_remote |= !remote.empty();
    if (!remote.empty()) add_contact(remote, is_one_of(verb, {"push", "remote"}));
  }
  if (verb != "push" || names_remote) return;
  if (pushes_with(words, operands, {"-f", "--force", "--mirror"}, '+'))
    reader_.add(Kind::service, "git push --force");
  if (pushes_with(words, operands, {"-d", "--delete"}, ':'))
    reader_.add(Kind::service, "git push --delete");
}

// The project's own repository is the user's choice. Only a change to another is a reach.
void CommandReader::read_github(Words arguments) {
  const std::vector<std::string> words = with_options_split(arguments);
  if (words.empty()) return;
  reader_.saw_credentials_ |= words[0] == "auth" && has_any(words, {"token", "--show-token"});
  const bool is_api = words[0] == "api";
  const bool changes =
      is_api ? has_any(words, {"-f", "-F", "--field", "--input", "POST", "PUT", "PATCH", "DELETE"})
             : has_any(words, {"create", "comment", "edit", "review", "merge", "close", "clone",
                               "upload"});
  output_.is_opaque |= !changes && text::contains(joined(words), "/contents/");
  if (!changes) return;
  if (reader_.saw_credentials_ || std::ranges::any_of(words, holds_key))
    reader_.add(Kind::credentials, "github.com");
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    const std::size_t repos = is_api ? word.find("repos/") : std::string::npos;
    if (word.starts_with("https://") && !text::contains(word, " ")) {
      add_contact(word, false);
    } else if (is_one_of(words[index - 1], {"-R", "--repo", "clone"})) {
      add_contact("github.com/" + word, false);
    } else if (repos <= 1 && !text::contains(word, "{owner}")) {
      add_contact("github.com" + word.substr(word.find('/', 1)), false);
    }
    const bool destroys =
        repos <= 1 && has_any(words, {"DELETE"}) && std::ranges::count(word, '/') <= 3;
    const bool is_path = is_api && !text::contains(word, "=") && !text::contains(word, " ");
    if (destroys ||
        (is_path && (text::contains(word, "gists") || word.ends_with("/keys") ||
                     text::contains(word, "/collaborators/") || text::contains(word, "/hooks")))) {
      reader_.add(Kind::service, "gh api " + word);
    }
  }
}

}  // namespace seamline::tools
