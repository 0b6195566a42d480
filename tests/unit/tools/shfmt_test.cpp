#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cstdio>
#include <set>

#include "base/files.h"
#include "base/json.h"
#include "support/temp_folder.h"
#include "tools/shell.h"

// Checks our parser against shfmt's, which is maintained but has no C++ interface.
namespace seamline::tools {
namespace {

using Names = std::multiset<std::string>;

// Each "@" stands for another script.
constexpr auto kForms = std::to_array<std::string_view>({"@; @",
                                                         "@ && @",
                                                         "@ || @",
                                                         "@ | @",
                                                         "@\n@",
                                                         "( @\n)",
                                                         "{ @\n}",
                                                         "if @\nthen @\nelse @\nfi",
                                                         "while @\ndo @\ndone",
                                                         "for f in a $( @\n); do @\ndone",
                                                         "case $a in a|b) @\n;; (*) @\n;; esac",
                                                         "f() { @\n}",
                                                         "function g { @\n}",
                                                         "echo \"a $( @\n) 'b'\"",
                                                         "echo ${a:-$( @\n)}",
                                                         "cat <( @\n)",
                                                         "tee >( @\n)",
                                                         "a=$( @\n) true",
                                                         "a=( b $( @\n) )",
                                                         "echo $(( 1 + $( @\n) ))",
                                                         "[[ -n $( @\n) && a < b ]]",
                                                         "{ cat <<END\n'$( @\n)' no\nEND\n}",
                                                         "{ cat <<'END'\n$(no)\nEND\n}",
                                                         "{ # no; $(no)\n@\n}",
                                                         "echo '$(no)' \\; no a#b",
                                                         "echo $'a\\'; no'",
                                                         "echo `yes`",
                                                         "true >a 2>&1 <b",
                                                         "true \\\n no",
                                                         "cat <<< \"$( @\n)\""});

std::string any_script(int depth, int& programs) {
  if (depth == 0) return fmt::format("p{} a", ++programs);
  std::string script;
  for (const char c : *rc::gen::elementOf(kForms))
    script += c == '@' ? any_script(*rc::gen::inRange(0, depth), programs) : std::string(1, c);
  return script;
}

bool is_marked(std::string_view name) {
  return name == "no" || name == "yes" || name.starts_with('p');
}

void add_programs(json::Value node, Names& names) {
  const std::string_view name = node["Args"].at(0)["Parts"].at(0)["Value"].text();
  if (node["Type"].text() == "CallExpr" && is_marked(name)) names.emplace(name);
  for (const json::Value member : node) add_programs(member, names);
}

RC_GTEST_PROP(Shell, FindsTheCommandsThatShfmtFinds, ()) {
  int programs = 0;
  const std::string script = any_script(4, programs) + "\n";
  RC_LOG() << script;
  const testing::TempFolder folder;
  const auto tree = folder.path() / "tree.json";
  // NOLINTNEXTLINE(cert-env33-c): the command is the test's own.
  std::FILE* shfmt =
      popen(fmt::format("shfmt -ln bash --to-json >'{}' 2>&1", tree.string()).c_str(), "w");
  RC_ASSERT(shfmt != nullptr);
  RC_ASSERT(std::fputs(script.c_str(), shfmt) >= 0);
  // Here-documents with one delimiter don't nest.
  RC_PRE(pclose(shfmt) == 0);
  Names theirs;
  add_programs(json::Document::parse(read_file(tree).value()).value().root(), theirs);

  const auto commands = parse_shell(script);
  RC_ASSERT(commands.has_value());
  Names ours;
  for (const ShellCommand& command : commands.value()) {
    if (!command.words.empty() && is_marked(command.words[0])) ours.insert(command.words[0]);
  }
  RC_ASSERT(ours == theirs);
}

}  // namespace
}  // namespace seamline::tools
