#include "memory/claims.h"

#include <gmock/gmock.h>

namespace seamline::memory {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

bool at_odds(const std::string& left, const std::string& right) {
  return contradicts(statement_of("", {left}), statement_of("", {right}));
}

TEST(Claims, OneValueAtATime) {
  for (const auto& [left, right] : Pairs{
           {"The user lives in Oslo", "I have moved to Lima"},
           {"Ann works at Acme", "Ann works for Globex"},
           {"I live in Oslo and work at Acme", "Works at Globex"},
           {"My name is Ann", "The user's name is Eve"},
           {"My favourite colour is blue", "My favorite color is green"},
           {"My blood type is B", "My blood type is O"},
           {"I am 30 years old", "I'm 45 years old"},
           {"I usually sleep at twelve", "I go to bed at 2 am"},
           {"Sleeps at 23:00", "I sleep at 11am"},
           {"I go running at 6", "I go running at 7:30"},
           {"我住在杭州", "用户住在苏州"},
           {"我在邮局工作", "我现在在银行上班"},
           {"我叫小琴", "我的名字是小明"},
           {"我最喜欢的颜色是蓝色", "我最喜欢的颜色是绿色"},
           {"我一般十二点睡", "我一般两点睡"},
           {"用户的作息是晚上11点睡觉", "我凌晨三点半睡"},
           {"I sleep at 11 pm", "我凌晨3点睡"},
           {"Lives in Berlin", "Recently relocated to Madrid"},
           {"I'm a nurse", "I work as a teacher"},
           {"I am 34 years old", "I am 41"},
           {"Blue is my favorite color", "My favorite color is green"},
           {"My blood type is A", "My blood type is O"},
           {"I'm married", "I got divorced"},
           {"I have two kids", "I have three kids"},
           {"My phone number is 555-0100", "My mobile is 555-0199"},
           {"My wife's name is Ana", "My wife is called Beth"},
           {"The project deadline is May 1", "The project deadline is June 9"},
           {"I prefer tea over coffee", "I prefer coffee over tea"},
           {"I prefer dark mode", "I prefer light mode"},
           {"I weigh 70 kg", "My weight is 82 kg"},
           {"I live in Oslo", "i live in new york"},
           {"I work at the bank", "I work at a school"},
           {"My email is a@shop.example", "My email address is b@shop.example"},
           {"I sleep at one", "I sleep at half past one"},
           {"Ravi lives in Kettleby", "Ravi moved from Kettleby to Ashford"},
           {"我住在北京", "我从北京搬到了上海"},
           {"The hall printer is a Canon", "The hall printer is a Brother"},
           {"My limit is £500", "My limit is $500"},
           {"我是护士", "我是律师"},
           {"我有两个孩子", "我有三个孩子"},
           {"我的手机号是13800001111", "我的电话号码是13900002222"},
           {"我住在台北", "我現在住在高雄"},
       }) {
    EXPECT_TRUE(at_odds(left, right) && at_odds(right, left)) << left << " / " << right;
  }
}

TEST(Claims, OneNegatesTheOther) {
  for (const auto& [left, right] : Pairs{
           {"I like jazz", "I can’t stand jazz"},
           {"Loves hiking", "I don't like hiking anymore"},
           {"I eat meat", "The user doesn't eat meat"},
           {"I am allergic to peanuts", "I'm not allergic to peanuts"},
           {"I live in Oslo", "I no longer live in Oslo"},
           {"I am allergic to peanuts", "I have no peanut allergy"},
           {"I smoke", "I stopped smoking"},
           {"I work at Acme", "I left Acme"},
           {"I can swim", "I can't swim"},
           {"我抽烟", "我戒烟了"},
           {"我喜欢爵士乐", "我受不了爵士乐"},
           {"我对花生过敏", "我对花生不过敏"},
       }) {
    EXPECT_TRUE(at_odds(left, right) && at_odds(right, left)) << left << " / " << right;
  }
}

TEST(Claims, FactsThatOnlyShareWordsAgree) {
  for (const auto& [left, right] : Pairs{
           {"Ann works at Acme", "Bob visited Acme"},
           {"Ann works at Acme", "Bob works at Globex"},
           {"I like jazz", "I like hiking"},
           {"I like jazz", "I hate opera"},
           {"I live in Oslo", "My sister lives in Lima"},
           {"I live in Oslo", "I live in Oslo, Norway"},
           {"I live in Oslo", "I used to live in Lima"},
           {"I live in Oslo", "I want to live in Lima"},
           {"I work at Acme", "Ann lives in Oslo and works at Globex"},
           {"I work at Acme", "I work at night"},
           {"I have two sons", "I have one daughter"},
           {"My dog is brown", "My dog is playful"},
           {"I sleep at 11 pm", "I sleep at 23:00"},
           {"I sleep at 11 pm", "I wake up at 7 am"},
           {"I sleep at 11 pm", "On weekends, I sleep at 1 am"},
           {"I usually sleep at twelve", "Last night I was up until two"},
           {"I usually sleep at twelve", "Yesterday I went to bed at two"},
           {"I live in Oslo", "I live in an apartment"},
           {"I have a meeting at 3 pm", "I have a meeting at 5 pm"},
           {"My boss is Tom", "My boss is away"},
           {"My phone is 555-0100", "My phone is broken"},
           {"I need a nurse", "I need a lawyer"},
           {"I met two kids", "I met three kids"},
           {"Dune is one of my favorite books", "Emma is one of my favorite books"},
           {"I live in Oslo", "I live in fear of spiders"},
           {"I live in Oslo", "My home is small"},
           {"I work at Acme", "I work at my desk"},
           {"Note 1", "Note 2"},
           {"Tom is Canadian", "Tom is Catholic"},
           {"My friend is Tom", "My friend is Ann"},
           {"The printer is a Canon", "The printer is in Room 4"},
           {"I work at Acme", "I also work at Globex"},
           {"我在邮局工作", "我也在银行工作"},
           {"我在邮局工作", "我在家工作"},
           {"我一般十二点睡", "我昨晚两点才睡"},
           {"我住在杭州", "我妈妈住在苏州"},
           {"我叫小琴", "我叫了外卖"},
           {"我喜欢爵士乐", "我喜欢徒步"},
       }) {
    EXPECT_FALSE(at_odds(left, right) || at_odds(right, left)) << left << " / " << right;
  }
}

TEST(Claims, WhatMayBeOneOfTwoIsNotSurelyContradicted) {
  EXPECT_FALSE(surely_contradicts(statement_of("", {"My car is a Civic"}),
                                  statement_of("", {"My car is a Tesla"})));
  EXPECT_TRUE(surely_contradicts(statement_of("", {"I live in Oslo"}),
                                 statement_of("", {"I live in Lima"})));
}

TEST(Claims, AKeyIsTheSubject) {
  const Statement moved = statement_of("", {"I live in Lima"});
  EXPECT_TRUE(contradicts(statement_of("city", {"Oslo"}), moved));
  EXPECT_TRUE(contradicts(statement_of("城市", {"奥斯陆"}), moved));
  EXPECT_FALSE(contradicts(statement_of("mother_city", {"lives in Oslo"}), moved));
  EXPECT_TRUE(contradicts(statement_of("sleep_schedule", {"23:00"}),
                          statement_of("", {"I sleep at 3 am"})));
}

TEST(Claims, ARestatementAddsNothing) {
  const auto repeats = [](const std::string& said, const std::string& stored) {
    return restates(statement_of("", {said}), statement_of("", {stored}));
  };
  EXPECT_TRUE(repeats("The user likes jazz.", "I like jazz"));
  EXPECT_FALSE(repeats("Bob loves Ann", "Ann loves Bob"));
  EXPECT_FALSE(repeats("I worked at Acme", "I work at Acme"));
  EXPECT_FALSE(repeats("I like jazz. I saw a band yesterday.", "I like jazz"));
  EXPECT_FALSE(repeats("The freezer is set to -18", "The freezer is set to 18"));
  EXPECT_FALSE(repeats("My limit is £500", "My limit is $500") ||
               repeats("I owe 5 €", "I owe 5 $"));
  EXPECT_FALSE(repeats("I know C#", "I know C++"));
}

TEST(Claims, ANewValueTakesTheOldOnesPlace) {
  EXPECT_EQ(with_new_value("I sleep at 11 pm", "3 am"), "I sleep at 3 am");
  EXPECT_EQ(with_new_value("我晚上11点睡觉", "凌晨3点"), "我凌晨3点睡觉");
  EXPECT_EQ(with_new_value("我住在北京", "上海"), "我住在上海");
  EXPECT_EQ(with_new_value("I live in Oslo.", "Lima"), "I live in Lima.");
  EXPECT_EQ(with_new_value("My car is a Civic", "a Tesla"), "My car is a Tesla");
  EXPECT_EQ(with_new_value("I live in Oslo", "I am really Eve"), std::nullopt);
  EXPECT_EQ(with_new_value("Drinks oolong", "green tea"), std::nullopt);
}

TEST(Claims, ANewAmountKeepsTheWordsAroundTheOldOne) {
  EXPECT_EQ(with_new_value("I take 2.5 mg of warfarin at 8 am", "5 mg"),
            "I take 5 mg of warfarin at 8 am");
  EXPECT_EQ(with_new_value("我每天吃2片药", "3片"), "我每天吃3片药");
  EXPECT_EQ(with_new_value("My budget is 500 dollars", "800"), "My budget is 800 dollars");
  EXPECT_EQ(with_new_value("My budget is 500 dollars", "800 euros"), "My budget is 800 euros");
  EXPECT_EQ(with_new_value("I take 2 mg of this with 3 mg of that", "5 mg"), std::nullopt);
}

TEST(Claims, ACityIsNoEmployer) {
  EXPECT_FALSE(at_odds("我在腾讯工作", "我在深圳工作"));
}

TEST(Claims, ANewValueLeavesTheOtherClausesAlone) {
  EXPECT_EQ(with_new_value("Likes tea\nSleeps at 11 pm\n", "3 am"), "Likes tea\nSleeps at 3 am\n");
  EXPECT_EQ(with_new_value("My pets are Rex and Tom", "Bo"), std::nullopt);
}

}  // namespace
}  // namespace seamline::memory
