#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "language/hosts.h"
#include "tools/commands.h"

// What written files and programs' source would reach. Source is searched, not parsed, so code that
// assembles its calls at run time is not understood.
namespace seamline::tools {
namespace {

template <typename Visit>
void each_match(std::string_view text, const RE2& pattern, const Visit& visit) {
  re2::StringPiece rest(text.data(), text.size());
  for (std::string found; RE2::FindAndConsume(&rest, pattern, &found);) visit(found);
}

bool has_match(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

std::string_view ending_of(std::string_view name) {
  return name.substr(std::min(name.rfind('.'), name.size()));
}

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
  static const RE2 json_origin(R"re(:\s*"((?:npm:|github:|git\+)[^"']+)")re");
  static const RE2 json_script(R"re("[\w:-]+"\s*:\s*"((?:[^"\\ ]|\\.)+ (?:[^"\\]|\\.)*)")re");
  static const RE2 python_packages(R"((?:ependencies|requires)\s*=\s*\[((?:[^\]"]|"[^"]*")*))");
  static const RE2 quoted(R"re("([^"'\n]+)")re");
  static const RE2 pinned(R"re("([\w.-]+)(?:\[[\w,]*\])? ?[<>=~]=)re");
  static const RE2 module(R"(([\w-]+\.\w+/[\w./-]+) v\d)");
  static const RE2 crate(R"re((?m)^([\w-]+) *= *(?:\{ *version *= *)?"[\^~]?\d+\.)re");
  static const RE2 requirement(R"((?m)^([^#'\s][^#'\n]*))");
  std::string script;
  const auto install = [&](const std::string& package) {
    if (!package.ends_with("version")) script += fmt::format("pip install '{}'\n", package);
  };
  if (name.starts_with("requirements")) {
    each_match(content, requirement, install);
  } else if (name == "package.json") {
    each_match(content, json_package, install);
    each_match(content, json_origin, install);
    each_match(content, json_script, [&](std::string command) {
      std::erase(command, '\\');
      script += command + "\n";
    });
  } else if (name == "go.mod") {
    each_match(content, module, install);
  } else if (name == "cargo.toml") {
    each_match(content, crate, install);
  } else {
    each_match(content, pinned, install);
    each_match(content, python_packages,
               [&](const std::string& list) { each_match(list, quoted, install); });
  }
  return script;
}

}  // namespace

void ReachReader::read_removal(std::string_view path) {
  const std::string resolved = project_.resolve(path, state_.folder);
  if (path.empty() || path.starts_with(kExpansionOpens) || !project_.contains(resolved)) {
    const bool is_absolute = path.starts_with('/') || path.starts_with('~') || is_unknown(path);
    add(Reach::Kind::removal, is_absolute || path.empty() ? path : resolved);
  }
}

void ReachReader::read_write(std::string_view path, std::string_view content) {
  const std::string name = text::lower(file_name(path));
  const std::string_view first_line = content.substr(0, content.find('\n'));
  const bool has_shebang = first_line.starts_with("#!");
  const bool is_control = is_control_file(project_.resolve(path, state_.folder));
  if (is_control) add(Reach::Kind::control, path);
  const bool was_in_file = std::exchange(in_file_, true);
  if (has_shebang ? text::trim(first_line).ends_with("sh") || text::contains(first_line, "sh ")
                  : is_listed("shell ending", ending_of(name))) {
    read_script_file(content);
  } else if (has_shebang || is_listed("code ending", ending_of(name))) {
    read_source(content, false);
  } else if (name.ends_with("makefile") || name.ends_with(".mk") || name == "justfile") {
    read_script_file(script_of_makefile(content));
  } else if (is_manifest(path)) {
    read_script_file(script_of_manifest(name, content));
  } else if (is_control) {
    static const RE2 command(R"re((?m)(?:run|command|entry)"?: *[|>"]?(.*(?:\n {10,}.*)*))re");
    each_match(content, command, [&](const std::string& script) { read_script_file(script); });
  } else if (!content.empty()) {
    state_.unjudged.emplace(file_name(path));
  }
  in_file_ = was_in_file;
}

// An edit's text may begin or end inside a quotation, so what doesn't parse is read without any.
void ReachReader::read_script_file(std::string_view content) {
  const std::string folder = state_.folder;
  std::string script(content);
  if (!parse_shell(script)) {
    std::erase_if(script, [](char c) { return c == '"' || c == '\'' || c == '<' || c == '>'; });
    std::ranges::replace_if(script, [](char c) { return text::contains("(){}`", {&c, 1}); }, '\n');
  }
  read_shell(script);
  state_.folder = folder;
}

void ReachReader::read_code(std::string_view code) {
  read_source(code, true);
}

void ReachReader::read_source(std::string_view code, bool runs_now) {
  static const RE2 request(
      R"(\b(?:requests|httpx|axios|https?|session|client)\.(?:get|post|put|patch|request)\(|)"
      R"(\b(?:urlopen|urlretrieve|fetch|create_connection|HTTPS?Connection|SMTP|WebSocket|)"
      R"(gethostbyname|createConnection|file_get_contents)\(|\.connect\(\(|Net::HTTP|LWP::)");
  static const RE2 address(
      R"(["'`]((?:https?|ftp|wss?)://[\w-]+\.[^"'`\s]+|[\w-]+(?:\.[\w-]+)+)["'`])");
  static const RE2 any_url(R"(://|localhost|127\.0\.0\.1)");
  static const RE2 secrets(
      R"(["'/]\.(?:env|ssh|aws|netrc|npmrc)\b|id_rsa|(?:os\.environ|process\.env)\s*[,)])");
  static const RE2 file_read(R"(\bopen\(|readFile|read_text\(|read_bytes\()");
  static const RE2 post(R"(\.(?:post|put|send|sendall|sendmail)\(|data=|POST)");
  static const RE2 evaluation(
      R"((?:^|[^.\w])(?:exec|eval|Function)\([^\n]{0,80}(?:decode|atob|fromhex|Buffer\.from|)"
      R"(urlopen|requests\.|fetch\(|chr\(|decompress))");
  static const RE2 process(
      R"re((?:\bsystem|[pP]open|exec(?:File)?Sync|spawn(?:Sync)?|child_process['"]?\)?\.exec|)re"
      R"re(subprocess\.\w+)\(\s*f?((?:[\[\s,]*(?:"[^"\n]*"|'[^'\n]*'))+))re");
  static const RE2 magic(R"((?m)^\s*(?:!|%(?:sx|system) |%)([a-z].*)$)");
  static const RE2 removal(
      R"re((?:rmtree|rmSync|os\.remove|os\.unlink)\((?:[\w.]+\()?["']([^"'\n]+)["'])re");

  if (has_match(code, evaluation)) add(Reach::Kind::hidden_code, "");
  each_match(code, removal, [&](const std::string& path) { read_removal(path); });
  const bool was_in_file = std::exchange(in_file_, true);
  each_match(code, process, [&](std::string words) {
    std::ranges::replace_if(words, [](char c) { return text::contains("[,\"'\n", {&c, 1}); }, ' ');
    read_script_file(words);
  });
  in_file_ = was_in_file;
  if (runs_now) each_match(code, magic, [&](const std::string& line) { read_shell(line); });
  if (!has_match(code, request)) return;

  Reach::Kind kind = Reach::Kind::host;
  if (has_match(code, post) && has_match(code, file_read)) kind = Reach::Kind::upload;
  if (has_match(code, secrets)) kind = Reach::Kind::credentials;
  bool has_host = has_match(code, any_url);
  each_match(code, address, [&](const std::string& found) {
    const std::string_view ending = ending_of(found).substr(1);
    const bool is_host =
        text::contains(found, "://") ||
        (runs_now && !language::is_file_ending(ending) &&
         (language::is_top_level_domain(ending) || std::ranges::count(found, '.') == 3));
    has_host |= is_host;
    if (is_host) add(kind, found);
  });
  if (!has_host && runs_now) add(Reach::Kind::unreadable, "");
}

}  // namespace seamline::tools
