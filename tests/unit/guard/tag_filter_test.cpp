#include "guard/tag_filter.h"

#include <gmock/gmock.h>

namespace seamline::guard {
namespace {

const std::string kTag = R"(<seamline-memory op="add" quote="a < b">Fact</seamline-memory>)";

// The same whole and byte by byte.
std::string shown(const std::string& answer, std::size_t proposals) {
  TagFilter whole(true);
  std::string text = whole.feed(answer);
  text += whole.finish();
  TagFilter bytes(true);
  std::string streamed;
  for (const char& c : answer) streamed += bytes.feed({&c, 1});
  EXPECT_EQ(streamed + bytes.finish(), text);
  EXPECT_EQ(whole.proposals().size(), proposals) << answer;
  return text;
}

TEST(TagFilter, AProposalLeavesNoTrace) {
  EXPECT_EQ(shown("Good.\n\n" + kTag + "\n" + kTag + "\n", 2), "Good.");
  EXPECT_EQ(shown("Good.\n```xml\n" + kTag + "\n```", 1), "Good.");
  EXPECT_EQ(shown("```\na\n```\n" + kTag + "```\nb\n```", 1), "```\na\n```\n```\nb\n```");
  EXPECT_EQ(shown("Good. `" + kTag + "`", 1), "Good.");
  EXPECT_EQ(shown("```\nls\n```\n" + kTag, 1), "```\nls\n```");
  EXPECT_EQ(shown(R"(A <seamline-memory op="forget" id="m" quote="q"/>b)", 1), "A b");
}

TEST(TagFilter, ABrokenProposalIsDroppedAndProposesNothing) {
  EXPECT_EQ(shown("Good. " + kTag.substr(0, 50), 0), "Good.");
  EXPECT_EQ(shown("<seamline_memory op=\"add\">Fact</seamline>Good.", 0), "Good.");
  EXPECT_EQ(shown("<seamline tag=1>Good.</seamline> <seamline origin=\"mem", 0), "Good.");
  EXPECT_EQ(shown("Good. <seamline-mem", 0), "Good.");
  EXPECT_EQ(shown("Good.</seamline-memory>", 0), "Good.");
  EXPECT_EQ(shown("<seamline-memory op=\"add\">Fact\n\nGood.", 0), "Good.");
}

TEST(TagFilter, ACopyOfTheListOfMemoriesIsDropped) {
  const std::string list =
      "<seamline origin=\"memory:long_term\" tag=\"c4\">\n[mem_6b] Lives in Leeds\n[mem_09] Rows";
  EXPECT_EQ(shown(list + "\n</seamline tag=\"c4\">Use tamari.\n[mem_09] says so.", 0),
            "\nUse tamari.\n[mem_09] says so.");
  EXPECT_EQ(shown("Good." + list, 0), "Good.");
  EXPECT_EQ(shown(list + "\n\n[me] Use tamari.", 0), "\n\n[me] Use tamari.");
}

TEST(TagFilter, ARecitedMemoryIsDroppedButNotTheAnswerAroundIt) {
  const std::string opening = R"(<seamline origin="memory:long_term" id="mem_1">)";
  EXPECT_EQ(shown(opening + "\nRows\n</seamline>", 0), "\n");
  EXPECT_EQ(shown(opening + "\nRows\nNice!" + kTag, 1), "\nNice!");
  EXPECT_EQ(shown("A " + opening + " marks it:\n1. a", 0), "A  marks it:\n1. a");
  EXPECT_EQ(shown("<seamline origin=\"memory:long_term\"/>\nTry tea.", 0), "\nTry tea.");
}

TEST(TagFilter, OtherTextPassesAsItIs) {
  const std::string text = "a < b <seamline/memory.h> <seam ```js\n`x`\n``` \n\n";
  EXPECT_EQ(shown(text, 0), text);
}

}  // namespace
}  // namespace seamline::guard
