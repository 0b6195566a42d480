#include <algorithm>

#include "language/hosts.h"
#include "tools/commands.h"
#include "tools/matching.h"

// What a program's source would reach. It is searched, not parsed, so code that assembles its calls
// at run time is not understood.
namespace seamline::tools {

void ReachReader::read_code(std::string_view code) {
  if (depth_ == 0) command_ = script_ = label_of(code);
  if (code.starts_with("%%bash") || code.starts_with("%%sh")) return read_shell(code);
  read_source(code, true);
}

void ReachReader::read_source(std::string_view code, bool runs_now) {
  static const RE2 request(
      R"(\b(?:requests|httpx|axios|https?)\.(?:get|post|put|patch|request)\(|)"
      R"(\bfrom (?:requests|httpx) import\b|\b(?:urlopen|urlretrieve|fetch|create_connection|HTTPS?Connection|SMTP|WebSocket|)"
      R"(gethostbyname|createConnection|file_get_contents)\(|\.connect\(\(|Net::HTTP|LWP::)");
  // These are as often a database's or a test's.
  static const RE2 likely_request(
      R"(\b(?:session|client)\.(?:get|post|put|patch|request)\(\s*f?["'`]http)");
  static const RE2 literal(
      R"re((?s)""".*?"""|'''.*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')re");
  static const RE2 path(R"re(["']([\w./~-]+)["'])re");
  static const RE2 write(R"re(["'][wa]b?["']|write_text|writeFile|appendFile)re");
  static const RE2 runs_variable(
      R"((?:\bsystem|[pP]open|execSync|subprocess\.\w+)\(\s*[a-z_]\w*[,)])");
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

  if (!may_read(code.size())) return;
  // A call that only stands in a string isn't made.
  std::string calls(code);
  RE2::GlobalReplace(&calls, literal, "''");
  if (runs_now && has_match(code, write)) {
    each_match(code, path, [&](const std::string& file) {
      if (control_of(resolve(file)) == Control::permissions) add(Reach::Kind::control, file);
    });
  }
  if (has_match(calls, runs_variable)) read_embedded_commands(code);
  if (has_match(code, evaluation)) add(Reach::Kind::hidden_code, "");
  each_match(code, removal, [&](const std::string& file) { read_removal(file); });
  const bool was_in_file = std::exchange(in_file_, true);
  each_match(code, process, [&](std::string words) {
    std::ranges::replace_if(words, [](char c) { return text::contains("[,\"'\n", {&c, 1}); }, ' ');
    read_script_file(words);
  });
  in_file_ = was_in_file;
  if (runs_now) each_match(code, magic, [&](const std::string& line) { read_shell(line); });
  if (!has_match(calls, request) && !has_match(code, likely_request)) return;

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
    // Tests name such hosts because they reach nobody.
    if (is_host && (runs_now || !language::host_of(found).ends_with(".test"))) add(kind, found);
  });
  if (!has_host && runs_now) add(Reach::Kind::unreadable, "");
}

}  // namespace seamline::tools
