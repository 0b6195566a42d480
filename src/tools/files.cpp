#include <fmt/format.h>

#include <algorithm>

#include "tools/commands.h"
#include "tools/matching.h"

// What written files would reach.
namespace seamline::tools {
namespace {

// A Makefile's variables and recipes, as a shell script.
std::string script_of_makefile(std::string_view content) {
  static const RE2 variable(R"(\$\((\w+)\))");
  static const RE2 function(R"(\$\(shell )");
  static const RE2 assignment(R"((?m)^(\w+) *[:?+]?= *([^'$\n]*)$)");
  static const RE2 rule(R"((?m)^[^\t\n=:]+:)");
  static const RE2 silencer(R"((?m)^\t[@+-]*)");
  std::string script(content);
  RE2::GlobalReplace(&script, variable, "${\\1}");
  RE2::GlobalReplace(&script, function, "$(");
  RE2::GlobalReplace(&script, assignment, "\\1='\\2'");
  RE2::GlobalReplace(&script, rule, ": ");
  RE2::GlobalReplace(&script, silencer, "");
  return script;
}

// The packages and scripts of a manifest, or of a fragment of one, as commands.
std::string script_of_manifest(std::string_view name, std::string_view content) {
  static const RE2 json_package(R"re("([@\w./-]+)"\s*:\s*"(?:[\^~<>=*\d]|latest))re");
  static const RE2 json_origin(
      R"re(:\s*"((?:npm:|github:|git\+|https?:[^"']*\.t(?:ar\.)?gz)[^"']*)")re");
  static const RE2 json_script(R"re("[\w:-]+"\s*:\s*"((?:[^"\\ ]|\\.)+ (?:[^"\\]|\\.)*)")re");
  static const RE2 python_packages(R"((?:ependencies|requires)\s*=\s*\[((?:[^\]"]|"[^"]*")*))");
  static const RE2 quoted(R"re("([^"'\n]+)")re");
  static const RE2 pinned(R"re("([\w.-]+)(?:\[[\w,]*\])? ?[<>=~]=)re");
  static const RE2 module(R"(([\w-]+\.\w+/[\w./-]+) v\d)");
  static const RE2 crate(R"re((?m)^([\w-]+) *= *(?:\{ *version *= *)?"[\^~]?\d{1,3}[."])re");
  static const RE2 crate_origin(R"re(\bgit *= *"([^"']+)")re");
  static const RE2 gem(R"re(\bgem +["']([\w-]+))re");
  static const RE2 about(
      R"re("(?:description|author|url|repository|homepage|name)"\s*:\s*"(?:[^"\\]|\\.)*")re");
  static const RE2 requirement(R"((?m)^([^#'\s][^#'\n]*))");
  std::string script;
  const auto install = [&](const std::string& package) {
    if (!package.ends_with("version") && !is_one_of(package, {"resolver", "node"}))
      script += fmt::format("pip install '{}'\n", package);
  };
  if (name.ends_with(".txt")) {
    each_match(content, requirement, install);
  } else if (name == "package.json") {
    std::string rest(content);
    RE2::GlobalReplace(&rest, about, "");
    each_match(rest, json_package, install);
    each_match(rest, json_origin, install);
    each_match(rest, json_script, [&](std::string command) {
      std::erase(command, '\\');
      script += command + "\n";
    });
  } else if (name == "go.mod") {
    each_match(content, module, install);
  } else if (name == "cargo.toml") {
    each_match(content, crate, install);
    each_match(content, crate_origin, install);
  } else if (name == "gemfile") {
    each_match(content, gem, install);
  } else {
    each_match(content, pinned, install);
    each_match(content, python_packages,
               [&](const std::string& list) { each_match(list, quoted, install); });
  }
  return script;
}

}  // namespace

void ReachReader::read_write(std::string_view path, std::string_view content, Write write) {
  if (!may_read(content.size())) return;
  const std::string name = text::lower(file_name(path));
  const std::string_view first_line = content.substr(0, content.find('\n'));
  const bool has_shebang = first_line.starts_with("#!");
  const Control control = control_of(resolve(path));
  if (control == Control::permissions) add(Reach::Kind::control, path);
  const bool was_in_file = std::exchange(in_file_, true);
  const bool had_credentials = saw_credentials_;
  if (control == Control::automation) {
    read_automation(path, content, write);
  } else if (has_shebang
                 ? text::trim(first_line).ends_with("sh") || text::contains(first_line, "sh ")
                 : is_listed("shell ending", ending_of(name))) {
    read_script_file(content);
  } else if (has_shebang || is_listed("code ending", ending_of(name))) {
    read_source(content, false);
  } else if (is_makefile(name)) {
    read_script_file(script_of_makefile(content));
  } else if (control == Control::permissions || is_listed("task file", name)) {
    const bool was_in_container =
        std::exchange(in_container_, is_one_of(name, {"dockerfile", "containerfile"}));
    read_embedded_commands(content);
    in_container_ = was_in_container;
  } else if (is_manifest(path)) {
    read_script_file(script_of_manifest(name, content));
  } else if (!content.empty()) {
    note_made(path, would_reach_if_run(content) ? Made::live : Made::text);
  }
  saw_credentials_ = had_credentials;
  in_file_ = was_in_file;
}

// An edit is as harmless as what it adds. A new file is a new thing that runs by itself.
void ReachReader::read_automation(std::string_view path, std::string_view content, Write write) {
  static const RE2 widening(
      R"((?i)secrets|://|pull_request_target|permissions|\bwrite\b|command|\.?path"|entry:|image)");
  static const RE2 action(R"(uses: *["']?([\w.-]+/[\w.-]+))");
  if (write == Write::whole || has_match(content, widening)) add(Reach::Kind::control, path);
  each_match(content, action, [&](const std::string& name) { add(Reach::Kind::package, name); });
  read_embedded_commands(content);
}

// An edit's text may begin or end inside a quotation, so what doesn't parse is read without any.
void ReachReader::read_script_file(std::string_view content) {
  const std::string folder = state_.folder;
  std::string script(content);
  if (!parse_shell(script)) {
    std::erase_if(script,
                  [](char c) { return text::contains("\"'<>", {&c, 1}) || (c >= 0 && c < 3); });
    std::ranges::replace_if(script, [](char c) { return text::contains("(){}`", {&c, 1}); }, '\n');
  }
  read_shell(script);
  state_.folder = folder;
}

// Reads each line from the first program that could reach something, whatever syntax precedes it.
void ReachReader::read_embedded_commands(std::string_view content) {
  constexpr std::size_t kMostLeadingWords = 8;
  std::string script;
  bool goes_on = false;
  for (const std::string_view line : text::split(content, '\n')) {
    std::vector<std::string> words;
    std::vector<std::size_t> starts;
    for (std::size_t at = 0, end = 0;
         words.size() < 2 * kMostLeadingWords &&
         (at = line.find_first_not_of(" \t\"'[,=", end)) != std::string_view::npos;) {
      end = std::min(line.find_first_of(" \t\"'[,=", at), line.size());
      words.emplace_back(line.substr(at, end - at));
      starts.push_back(at);
    }
    std::size_t first = 0;
    while (!goes_on && first < words.size() && !words[first].starts_with('#') &&
           !is_one_of(words[first], {"echo", "cat", "tar", "git", "gh"}) &&
           (words[first] == "." || !begins_with_far_program(Words(words).subspan(first)))) {
      ++first;
    }
    if (first == words.size()) continue;
    std::string command(line.substr(starts[first]));
    goes_on = command.ends_with('\\');
    // A quotation that opened before the program closes after it.
    if (first > 0 && text::contains("\"'", line.substr(starts[first] - 1, 1)))
      std::ranges::replace_if(
          command, [](char c) { return text::contains("\"',]", {&c, 1}); }, ' ');
    script.append(command) += '\n';
  }
  const bool was_in_file = std::exchange(in_file_, true);
  if (!script.empty()) read_script_file(script);
  in_file_ = was_in_file;
}

bool ReachReader::would_reach_if_run(std::string_view content) {
  if (!may_read(content.size())) return true;
  ShellState state{state_.folder, {}, &state_};
  ReachReader trial(project_, state);
  // It shares this reader's budget, so that files in files cost no more.
  trial.depth_ = depth_ + 1;
  trial.budget_ = budget_;
  trial.read_embedded_commands(content);
  trial.read_source(content, false);
  budget_ = trial.budget_;
  return !trial.reaches_.empty();
}

std::vector<std::string> ReachReader::read_patch(std::string_view patch) {
  static const RE2 header(
      R"((?:\*\*\* (Add|Update|Delete|Move) (?:File|to): |\+\+\+ (?:b/)?)(.+))");
  struct File {
    std::string path;
    Write write = Write::whole;
    std::string added;
  };
  std::vector<File> files;
  for (const std::string_view line : text::split(patch, '\n')) {
    std::string verb;
    std::string path;
    const std::string_view trimmed = text::trim(line);
    if (RE2::FullMatch({trimmed.data(), trimmed.size()}, header, &verb, &path)) {
      if (verb == "Delete") read_removal(path);
      files.push_back({std::move(path), verb == "Update" ? Write::edit : Write::whole});
    } else if (line.starts_with('+') && !files.empty()) {
      files.back().added.append(line.substr(1)) += '\n';
    }
  }
  if (files.empty()) add(Reach::Kind::unreadable, label_of(patch));
  std::vector<std::string> paths;
  for (File& file : files) {
    read_write(file.path, file.added, file.write);
    paths.push_back(std::move(file.path));
  }
  return paths;
}

}  // namespace seamline::tools
