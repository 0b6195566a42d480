#include "cli/run.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <iomanip>
#include <sstream>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/parse.h"

namespace seamline::cli {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

Result<> echo(const Arguments& arguments, const Terminal& terminal) {
  if (arguments["TEXT"] == "throw") throw std::runtime_error("the disk\x1b[2J is full");
  terminal.out << fmt::format("{}|{}|{}|{}", arguments["TEXT"], arguments["--tone"],
                              arguments.has("--loud"), fmt::join(arguments.all("--to"), "+"));
  return {};
}

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

Outcome run_words(const Words& words) {
  const Commands commands{{
      .name = "note write",
      .summary = "Write a note",
      .options = {{"TEXT", "", "what it says"},
                  {.name = "--tone", .value = "TONE", .choices = {"plain", "polite"}},
                  {.name = "--to", .value = "NAME", .repeats = true},
                  {"--loud"}},
      .examples = {"seamline note write hello"},
      .run = echo,
  }};
  std::ostringstream out;
  std::ostringstream err;
  const int status = run(commands, words, {out, err});
  return {status, out.str(), err.str()};
}

Words shell_words(std::string_view line) {
  Words words;
  std::istringstream stream{std::string(line.substr(0, line.find(" > ")))};
  for (std::string word; stream >> std::ws, !stream.eof(); words.push_back(word)) {
    stream >> std::quoted(word, stream.peek() == '\'' ? '\'' : '"');
  }
  return words;
}

TEST(Parse, APositionalValueCanRepeatOrBeLeftOut) {
  const Command command{
      .name = "scan", .options = {{.name = "FILE", .repeats = true, .optional = true}, {"--all"}}};
  EXPECT_EQ(parse_arguments(command, Words{"a", "--all", "b", "c"}).value().all("FILE"),
            (Words{"a", "b", "c"}));
  EXPECT_FALSE(parse_arguments(command, {}).value().has("FILE"));
  EXPECT_THAT(help_for(command, 80), HasSubstr("[FILE...]"));
}

TEST(Run, PassesOptionsInAnyOrder) {
  EXPECT_EQ(
      run_words({"note", "write", "--to", "a", "--loud", "hi", "--tone=plain", "--to", "b"}).out,
      "hi|plain|true|a+b");
}

TEST(Run, TakesValuesAsTheyAre) {
  for (const std::string value : {"[a,b]", "note", "a=b", "-5", "-", " 你好 ", "{}"}) {
    EXPECT_EQ(run_words({"note", "write", value, "--to", value}).out,
              fmt::format("{0}||false|{0}", value));
  }
  EXPECT_EQ(run_words({"note", "write", "--", "--help"}).out, "--help||false|");
}

TEST(Run, AWrongCommandLineSaysHowToFixItAndEndsWithTwo) {
  const std::vector<std::pair<Words, std::string_view>> cases{
      {{"ntoe"}, R"(did you mean "note"?)"},
      {{"note"}, "use write"},
      {{"note", "wirte"}, R"(did you mean "write"?)"},
      {{"--loud", "note", "write"}, "name a command before --loud"},
      {{"note", "write"}, "TEXT is required"},
      {{"note", "write", ""}, "TEXT cannot be empty"},
      {{"note", "write", "\xff"}, "not UTF-8"},
      {{"note", "write", "two", "words"}, "in quotes"},
      {{"note", "write", "a", "--lodu"}, R"(did you mean "--loud"?)"},
      {{"note", "write", "a", "--loud=false"}, "loud"},
      {{"note", "write", "a", "--tone"}, "--tone"},
      {{"note", "write", "a", "--to", "--loud"}, "--to needs a value"},
      {{"note", "write", "a", "--tone", "polit"}, R"(did you mean "polite"?)"},
      {{"note", "write", "a", "--tone", "plain", "--tone", "polite"}, "more than once"},
  };
  for (const auto& [words, fix] : cases) {
    const Outcome outcome = run_words(words);
    EXPECT_EQ(outcome.status, 2) << fix;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(fix));
  }
}

TEST(Run, AnExceptionBecomesAnErrorThatIsSafeToPrint) {
  const Outcome outcome = run_words({"note", "write", "throw"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("is full"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("\x1b")));
}

TEST(Run, HelpIsAtEveryLevel) {
  for (const Words& words : std::vector<Words>{
           {}, {"-h"}, {"note", "--help"}, {"help", "note", "write"}, {"note", "write", "-h"}}) {
    const Outcome outcome = run_words(words);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("seamline note write hello"));
  }
}

TEST(Commands, EachHasExamplesThatItAccepts) {
  for (const Command& command : all_commands()) {
    EXPECT_FALSE(command.examples.empty()) << command.name;
    const std::string start = fmt::format("seamline {}", command.name);
    for (const std::string_view example : command.examples) {
      ASSERT_TRUE(example.starts_with(start)) << example;
      const auto arguments = parse_arguments(command, shell_words(example.substr(start.size())));
      EXPECT_TRUE(arguments) << example << ": " << arguments.error().message;
    }
  }
}

TEST(Commands, HelpFitsEightyColumns) {
  const Commands commands = all_commands();
  std::string help = overview(commands, "", 80);
  for (const Command& command : commands) help += help_for(command, 80);
  for (const std::string_view line : text::split(help, '\n')) {
    EXPECT_LE(text::display_width(line), 80U) << line;
  }
}

}  // namespace
}  // namespace seamline::cli
