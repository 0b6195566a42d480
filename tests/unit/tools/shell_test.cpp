#include "tools/shell.h"

#include <gmock/gmock.h>

namespace seamline::tools {
namespace {

using ::testing::ElementsAre;

TEST(Shell, SplitsCommandsAndRemovesQuotes) {
  const auto commands =
      parse_shell("a 'b c'\"d\" 2>&1 >out && e\\ f | g # h\ncat <<'X'\n$i\nX").value();
  ASSERT_EQ(commands.size(), 4U);
  EXPECT_THAT(commands[0].words, ElementsAre("a", "b cd"));
  EXPECT_THAT(commands[0].outputs, ::testing::Contains("out"));
  EXPECT_THAT(commands[1].words, ElementsAre("e f"));
  EXPECT_TRUE(commands[2].is_piped_into);
  EXPECT_EQ(commands[3].here, "$i\n");
}

TEST(Shell, ASubstitutionFeedsTheCommandThatHoldsIt) {
  const auto commands = parse_shell("ls; echo \"$(cat a)\"").value();
  ASSERT_EQ(commands.size(), 3U);
  EXPECT_THAT(commands[1].words, ElementsAre("cat", "a"));
  EXPECT_THAT(commands[2].words, ElementsAre("echo", kUnknownValue));
  EXPECT_EQ(commands[2].first_feeder, 1U);
}

TEST(Shell, RefusesWhatIsNeverClosed) {
  for (const char* line : {"echo 'a", "echo \"a", "echo $(a", "echo `a"}) {
    EXPECT_FALSE(parse_shell(line)) << line;
  }
}

}  // namespace
}  // namespace seamline::tools
