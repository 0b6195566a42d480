#include "base/text.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "base/ids.h"
#include "base/table.h"
#include "base/word_lists.h"

namespace seamline::text {
namespace {

using ::testing::ElementsAre;

TEST(Text, FoldingJoinsWidthCaseAndInvisibles) {
  EXPECT_EQ(fold("ＵＳＥＲ\u200b_Straße"), "user_strasse");
  EXPECT_NE(fold("\u0430nn"), "ann");
}

TEST(Text, TheAsciiHelpersLeaveOtherLettersAlone) {
  EXPECT_EQ(lower("AÉ\u212a"), "aÉ\u212a");
  EXPECT_EQ(collapse_spaces(" a \r\n\tb\u00a0 "), "a b\u00a0");
  EXPECT_EQ(without_spaces(" a b\n"), "ab");
}

TEST(Text, SplittingKeepsEmptyPieces) {
  EXPECT_THAT(split(",a,,b", ','), ElementsAre("", "a", "", "b"));
  EXPECT_THAT(split("", ','), ElementsAre(""));
}

TEST(Text, AnIntegerIsTheWholeText) {
  EXPECT_EQ(parse_integer("-12"), -12);
  for (const std::string_view bad : {"", "1 ", "+1", "1.0", "9223372036854775808"}) {
    EXPECT_EQ(parse_integer(bad), std::nullopt) << bad;
  }
}

TEST(Text, WordsEndAtPunctuationAndBetweenChineseCharacters) {
  EXPECT_FALSE(is_word_boundary("café", 3));
  EXPECT_TRUE(is_word_boundary("a.b", 1));
  EXPECT_TRUE(is_word_boundary("你好", 3));
}

TEST(Text, ShorteningCountsCharacters) {
  EXPECT_EQ(shorten("你好吗", 3), "你好吗");
  EXPECT_EQ(shorten("你好吗?", 3), "你好…");
}

TEST(Text, PrintableTextCannotSteerATerminal) {
  EXPECT_EQ(printable("a\n\x1b[2J\u202e好\xff"), "a\\n\\u{001b}[2J\\u{202e}好\ufffd");
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const std::string shown = printable(bytes);
    RC_ASSERT(is_utf8(shown));
    RC_ASSERT(std::ranges::none_of(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }));
  }));
}

TEST(Text, WidthIsInTerminalColumns) {
  EXPECT_EQ(display_width("a好e\u0301"), 4U);
}

TEST(Names, AreShortCleanUtf8) {
  EXPECT_TRUE(parse_user_name("李 Ann"));
  EXPECT_TRUE(parse_user_name(std::string(256, 'a')));
  EXPECT_FALSE(parse_user_name(std::string(257, 'a')));
  for (const std::string_view bad : {"", "a\r\nb", "\xff"}) EXPECT_FALSE(parse_user_name(bad));
}

TEST(WordLists, MergeFilesAndFoldPhrases) {
  const WordLists lists{"# note, no phrase\r\n[yes]\r\nOK, Go On\r\n", "[yes]\n好\n[no]\n不"};
  EXPECT_THAT(lists["yes"], ElementsAre("go on", "ok", "好"));
  EXPECT_TRUE(lists.has("no", "不"));
  EXPECT_FALSE(lists.has("no", "ok"));
  EXPECT_THROW(lists["maybe"], std::logic_error);
}

TEST(Table, LinesUpWideCharactersAndEscapesCells) {
  Table table({"KEY", "VALUE"});
  table.add_row({"睡觉", "a\nb"});
  EXPECT_EQ(table.render(80), "KEY   VALUE\n睡觉  a\\nb\n");
}

TEST(Table, FitsItsWidthAndLosesNothing) {
  Table table({"ID", "TEXT"});
  table.add_row(
      {"mem_0123456789abcdef0123", "some words that run on 还有一些很长的中文 to the end"});
  for (const std::size_t width : {12U, 30U, 45U, 200U}) {
    const std::string shown = table.render(width);
    for (const auto line : split(shown, '\n')) EXPECT_LE(display_width(line), width);
    EXPECT_TRUE(contains(without_spaces(shown), "somewordsthatrunon还有一些很长的中文totheend"));
  }
}

}  // namespace
}  // namespace seamline::text
