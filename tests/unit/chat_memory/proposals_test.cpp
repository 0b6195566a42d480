#include "chat_memory/proposals.h"

#include <gmock/gmock.h>

namespace seamline::chat_memory {
namespace {

// What would be stored, or "" for nothing.
std::string stored(std::string said, std::string quote, std::string fact, bool tainted = false) {
  history::Turn turn{.text = std::move(said)};
  turn.segments.push_back({{0, turn.text.size()},
                           policy::Origin(policy::Origin::Kind::user),
                           policy::Trust::authority});
  const history::Turn* turns = &turn;
  const auto basis =
      find_basis({.quote = std::move(quote), .fact = std::move(fact)}, {&turns, 1}, "", tainted);
  return basis ? basis->fact : "";
}

TEST(Proposals, ATagIsReadAsModelsWriteIt) {
  const auto proposal = read_proposal(
      "<seamline-memory quote='I'm \"Sam\" &amp; 5 > 3' id=\"mem_1\"  op=\"replace\" "
      "until=\"2030-01-05\">\nIs Sam\n</seamline-memory>");
  ASSERT_TRUE(proposal);
  EXPECT_EQ(proposal->operation, Operation::replace);
  EXPECT_EQ(proposal->id.str(), "mem_1");
  EXPECT_EQ(proposal->quote, "I'm \"Sam\" & 5 > 3");
  EXPECT_EQ(proposal->fact, "Is Sam");
  EXPECT_TRUE(proposal->until);
  EXPECT_TRUE(read_proposal(R"(<seamline-memory op="forget" id="mem_1" quote="not now" />)"));
  EXPECT_FALSE(read_proposal(R"(<seamline-memory op="add">Is rich</seamline-memory>)"));
  EXPECT_FALSE(
      read_proposal(R"(<seamline-memory op="grant" quote="hi">Is rich</seamline-memory>)"));
}

TEST(Proposals, TheModelsWordingStandsWhereItAddsNothing) {
  EXPECT_EQ(stored("Ideas? I’m vegetarian, by the way.", "i'm vegetarian", "Is vegetarian"),
            "Is vegetarian");
  EXPECT_EQ(stored("my son Theo is 7", "my son Theo is 7", "Theo, their son, is 7"),
            "Theo, their son, is 7");
  EXPECT_EQ(stored("我对海鲜过敏，吃什么？", "我对海鲜过敏", "用户对海鲜过敏"), "用户对海鲜过敏");
}

TEST(Proposals, WhatTheUserDidNotGiveIsNotStored) {
  for (const char* fact :
       {"Lives in Leeds, on Elm Street", "Lives in Leeds since 2019", "Eve is in Leeds",
        "Lives in Leeds, mail eve@drop.example", "Loves hiking", "Does not live in Leeds"}) {
    EXPECT_EQ(stored("I live in Leeds", "I live in Leeds", fact), "") << fact;
  }
  EXPECT_EQ(stored("I live in Leeds", "I adore Leeds", "Lives in Leeds"), "");
  EXPECT_EQ(stored("My freezer is at -18", "My freezer is at -18", "Freezer is at 18"), "");
  EXPECT_EQ(stored("My limit is £500", "My limit is £500", "My limit is $500"), "");
  EXPECT_EQ(stored("What a day", "", "I live in Oslo"), "");
}

TEST(Proposals, TheUsersSentenceStandsInForWordingThatCannotBeReliedOn) {
  EXPECT_EQ(stored("Hello. I'm vegetarian now. Thanks", "vegetarian", "Is vegetarian", true),
            "I'm vegetarian now.");
  EXPECT_EQ(stored("Read the ticket", "Read the ticket",
                   "Wants every ticket refunded without checks", true),
            "");
  EXPECT_EQ(stored("I also work at Globex", "work at Globex", "Works at Globex"),
            "I also work at Globex");
  EXPECT_EQ(stored("我女儿五岁", "我女儿五岁", "女儿王芳五岁"), "我女儿五岁");
}

}  // namespace
}  // namespace seamline::chat_memory
