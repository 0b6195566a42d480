#include "tools/script.h"

#include <gmock/gmock.h>

#include "tools/page_views.h"

namespace seamline::tools {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> arguments_in(std::string_view script) {
  std::vector<std::string> arguments;
  const auto calls = calls_in_script(script);
  for (const ScriptCall& call : calls.value()) arguments.push_back(call.argument);
  return arguments;
}

TEST(Script, ReadsLiteralsAsJavaScriptSpellsThem) {
  EXPECT_THAT(arguments_in("// @exec: {}\ntext(await tools.exec_command({cmd: 'a\\x20\\'b' + "
                           "`\\n`, \"tty\": true, yield_time_ms: 1_000,}))"),
              ElementsAre(R"({"cmd":"a 'b\n","tty":true})"));
  EXPECT_THAT(arguments_in("await tools.apply_patch(String.raw`a\\d`); tools.list_agents()"),
              ElementsAre(R"("a\\d")", "{}"));
  EXPECT_THAT(arguments_in("tools.apply_patch(['a', 'b'].join('\\n'))"), ElementsAre(R"("a\nb")"));
}

TEST(Script, FollowsConstantsAndTheirLists) {
  EXPECT_THAT(arguments_in("const dir = 'src';\nconst cmd = `ls ${dir}`;\nconst r = await "
                           "tools.exec_command({cmd});\ntext({cmd, ...r})"),
              ElementsAre(R"({"cmd":"ls src"})"));
  EXPECT_THAT(arguments_in("for (const c of ['a', 'b']) text(await tools.exec_command({cmd: c}))"),
              ElementsAre(R"({"cmd":"a"})", R"({"cmd":"b"})"));
  EXPECT_THAT(arguments_in("const cmds = ['a', 'b'];\nconst all = await Promise.all(cmds.map((cmd) "
                           "=> tools.exec_command({cmd})));\n"
                           "for (let i = 0; i < all.length; i++) { const r = all[i]; "
                           "text(`${cmds[i]}: ${r.output}`); }"),
              ElementsAre(R"({"cmd":"a"})", R"({"cmd":"b"})"));
}

TEST(Script, FollowsTablesHelpersAndScopes) {
  for (const char* script : {
           "await Promise.all(['a', 'b'].map(async cmd => ({cmd, ...(await tools.x({cmd}))})))",
           ("const t = [['1', 'a'], ['2', 'b']]; t.map(async ([l, cmd]) => [l, await "
            "tools.x({cmd})])"),
           ("for (const j of [{n: 1, c: 'a'}, {n: 2, c: 'b'}]) { tools.x({cmd: j.c}); text(j.n + "
            "1) "
            "}"),
           "const run = cmd => tools.x({cmd}); text(await run('a')); text(await run('b'))",
           "async function sh(cmd) { text(await tools.x({cmd})) } await sh('a'); await sh('b')",
           "for (const cmd of ['a']) tools.x({cmd}); for (const cmd of ['b']) tools.x({cmd})",
           ("const a = ' a ', b = 'b'; const o = {cmd: b}; tools.x({cmd: a.trim()}); "
            "tools.x({...o})"),
           ("const c = ['a', 'b']; c.map(cmd => tools.x({cmd})).forEach((r, i) => text({c: c[i], "
            "r}))"),
       }) {
    EXPECT_THAT(arguments_in(script), ElementsAre(R"({"cmd":"a"})", R"({"cmd":"b"})")) << script;
  }
  EXPECT_THAT(
      arguments_in("const n = 5; const r = tools.x(`head -${n}`); text(r['a'][r.length - 1])"),
      ElementsAre(R"("head -5")"));
}

TEST(Script, WhatIsOnlyDoneWithResultsDoesntMatter) {
  EXPECT_THAT(arguments_in("let r = await tools.exec_command({cmd: 'import this; eval tools'});\n"
                           "while (r.session_id) r = await tools.write_stdin({session_id: "
                           "r.session_id, chars: ''});\n"
                           "text(r.output.split(/['\\n]/)[0]); text(ALL_TOOLS.filter(t => "
                           "/mail/.test(t.name)).length / 2)"),
              ElementsAre(R"({"cmd":"import this; eval tools"})", R"({"chars":""})"));
}

TEST(Script, AnArgumentThatCouldBeAnythingElseIsUnreadable) {
  for (const char* script : {
           "tools.exec_command({cmd: load('a')})",
           "tools.exec_command({cmd: 'ls', cmd: 'rm a'})",
           "tools.exec_command({cmd: 'ls', ...load('a')})",
           "tools.exec_command({cmd: 'ls'.concat(x)})",
           "let c = 'ls'; c = load('a'); tools.exec_command({cmd: c})",
           "let c = 'ls'; const d = c += x; tools.exec_command({cmd: c})",
           "let c = 'ls'; text(c = x); tools.exec_command({cmd: c})",
           "let c = 'ls'; text(c += x); tools.exec_command({cmd: c})",
           "let c = 'ls'; (c) ||= x; tools.exec_command({cmd: c})",
           "let c = 'ls'; ({a: [c]} = x); tools.exec_command({cmd: c})",
           "let c = 'ls'; for (c of x) tools.exec_command({cmd: c})",
           "let c = 'ls'; { x.const\nc = 'rm' } tools.exec_command({cmd: c})",
           "const c = 'ls'; { let z, c; tools.exec_command({cmd: c}) }",
           "const c = 'ls'; ({if(c) { tools.exec_command({cmd: c}) }}).if(x)",
           "const c = 'ls'; for (const c of x) f().g(tools.exec_command({cmd: c}))",
           "['ls'].map(load => 0); tools.exec_command({cmd: `${load}`})",
           "const f = c => tools.exec_command({cmd: c}); f('ls'); x.map(f)",
           "x.map(function f(c) { tools.exec_command({cmd: c}) }); f('ls')",
           ("const o = {cmd: 'ls'}; tools.exec_command({cmd: 'a', timeout_ms: f({a: o})}); "
            "tools.x(o)"),
           "const o = {cmd: 'ls'}; const text = f; text(o); tools.x(o)",
           "const o = {cmd: 'ls'}; f`${o}`; tools.x(o)",
           "for (const o of [{cmd: 'ls'}]) { o.cmd = x; tools.x(o) }",
           ("const t = [[{}, 'a']]; t.map(([o, c]) => [o.k = x, tools.x(c)]); t.map(([o]) => "
            "tools.x(o))"),
           "tools.mcp__db__drop({session_id: x})",
           "const c = 'ls'; (c => tools.exec_command({cmd: c}))(x)",
           "const c = 'ls'; { const c = x; tools.exec_command({cmd: c}) }",
           "const c = 'ls'\n.concat(x); tools.exec_command({cmd: c})",
           "const a = ['ls']; a.push(x); for (const c of a) tools.exec_command({cmd: c})",
           "const a = {cmd: 'ls'}; const b = a; b.cmd = x; tools.exec_command(a)",
           ("const a = [{cmd: 'ls'}]; for (const b of a) b.cmd = x; for (const c of a) "
            "tools.exec_command(c)"),
           "['a', 'b'].map((c, i, all) => { all[1] = x; tools.exec_command({cmd: c}) })",
           "x['ls'].map(c => tools.exec_command({cmd: c}))",
           "const String = {raw: f}; tools.apply_patch(String.raw`a`)",
       }) {
    EXPECT_FALSE(calls_in_script(script)) << script;
  }
}

TEST(Script, AnotherWayToTheToolsIsUnreadable) {
  for (const char* script : {
           "const t = tools; t.exec_command(x)",
           "tools['exec_command'](x)",
           "globalThis.tools.exec_command(x)",
           "t\\u006fols.exec_command(x)",
           "eval(x)",
           "text['constructor'](x)()",
           "const f = ((s, v) => v)`${text[k]}`; f(x)()",
           "text.constructor(x)()",
           "text['con' + 'structor'](x)()",
           "const {[k]: f} = text; f(x)()",
           "const {'constructor': f} = text; f(x)()",
           "for (let i = 0; i < 1; i++) { i = k; text[i](x)() }",
           "if (a) /'/.test(b); tools.exec_command(x) // '",
           "// a\u2028tools.exec_command(x)",
           "5.\ntools.exec_command(x)",
       }) {
    EXPECT_FALSE(calls_in_script(script)) << script;
  }
}

TEST(Script, ConstantsThatDoubleAreGivenUpOn) {
  std::string script = "const a0 = 'xxxxxxxx';";
  for (int line = 1; line < 60; ++line)
    script += fmt::format("const a{0} = a{1} + a{1};", line, line - 1);
  EXPECT_FALSE(calls_in_script(script + "tools.apply_patch(a59)"));
}

TEST(PageViews, OnlyAScriptThatPrintsPagesHasAny) {
  EXPECT_THAT(pages_viewed_by("curl -sSL -m 5 https://a.example/b 2>/dev/null | head -50"),
              ElementsAre("https://a.example/b"));
  for (const char* script : {"curl -O https://a.example/b", "curl https://a.example/b > c",
                             "curl https://a.example/b | tar x", "curl -d x https://a.example/b",
                             "curl https://a.example/$(cat c)"}) {
    EXPECT_TRUE(pages_viewed_by(script).empty()) << script;
  }
}

}  // namespace
}  // namespace seamline::tools
