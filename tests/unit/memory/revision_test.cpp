#include "memory/revision.h"

#include <gmock/gmock.h>

#include "memory/terms.h"

namespace seamline::memory {
namespace {

using ::testing::ElementsAre;

TEST(Revision, FactsThatStandAloneAreSeparated) {
  EXPECT_THAT(separate_facts("I am allergic to peanuts and Maya is allergic to eggs"),
              ElementsAre("I am allergic to peanuts", "Maya is allergic to eggs"));
  EXPECT_THAT(separate_facts("我住在北京，我对花生过敏"),
              ElementsAre("我住在北京", "我对花生过敏"));
  for (const char* text :
       {"I like tea and jazz", "My wife and I are vegan", "Ann lives in Oslo and works at Acme",
        "I am free when my wife and my son are away", "I like tea, but I hate it cold",
        "My dog is Rex and he is deaf", "I live in Oslo, Norway",
        "I'm a nurse and Tom and Sara are my kids"}) {
    EXPECT_THAT(separate_facts(text), ElementsAre(text));
  }
}

TEST(Revision, AChangeKeepsWhatItDoesNotConcern) {
  const auto updated = [](const char* stored, const char* said) {
    return revised(stored, said, said);
  };
  EXPECT_EQ(updated("I live in Oslo and work at Acme.", "I live in Lima"),
            "I live in Lima and work at Acme.");
  EXPECT_EQ(updated("我住在北京，对花生过敏", "我住在上海"), "我住在上海，对花生过敏");
  EXPECT_EQ(updated("我住在杭州，我在邮局工作", "我在银行工作"), "我住在杭州，我在银行工作");
  EXPECT_EQ(updated("I'm allergic to peanuts and Maya is allergic to eggs",
                    "Maya has outgrown her egg allergy"),
            "I'm allergic to peanuts and Maya has outgrown her egg allergy");
  EXPECT_EQ(
      updated("Our stack is Django + PostgreSQL + Redis", "we use MySQL instead of PostgreSQL"),
      "Our stack is Django + Redis; we use MySQL instead of PostgreSQL");
  EXPECT_EQ(updated("I live in Oslo, Norway", "I live in Bergen, Norway"),
            "I live in Bergen, Norway");
  EXPECT_EQ(updated("I live in Leeds with my wife", "I live in York"),
            "I live in York with my wife");
  EXPECT_EQ(updated("I like tea. I have a dog.", "The build is green"), std::nullopt);
  EXPECT_EQ(revised("I'm allergic to peanuts and Maya is allergic to eggs", "Maya outgrew it",
                    "Is allergic to peanuts"),
            "Is allergic to peanuts");
}

TEST(Revision, ForgettingTakesOneFactOrItem) {
  EXPECT_EQ(revised("I am allergic to peanuts and eggs", "my egg allergy", ""),
            "I am allergic to peanuts");
  EXPECT_EQ(revised("I am allergic to peanuts and eggs", "my peanut allergy", ""),
            "I am allergic to eggs");
  EXPECT_EQ(revised("我对花生和鸡蛋过敏", "鸡蛋过敏", ""), "我对花生过敏");
  EXPECT_EQ(revised("I like tea; my dog is Rex", "tea", ""), "my dog is Rex");
  EXPECT_EQ(revised("Hat ein Boot und spielt Schach", "Das Boot ist weg", ""), "spielt Schach");
  EXPECT_EQ(revised("我对花生和鸡蛋过敏", "我对花生过敏", ""), "我对鸡蛋过敏");
  EXPECT_EQ(revised("I live in Leeds with my wife Anna", "my wife Anna", ""), "I live in Leeds");
  EXPECT_EQ(revised("Tom and Maya are vegan", "Maya is vegan", ""), std::nullopt);
  EXPECT_EQ(revised("我和妻子住在北京", "我妻子", ""), std::nullopt);
  EXPECT_EQ(revised("I like tea", "tea", ""), "");
}

TEST(Terms, AreFoundHoweverTheyAreWritten) {
  const auto meet = [](const char* query, const char* text) {
    return count_shared(vocabulary_of(query), vocabulary_of(text)) > 0;
  };
  EXPECT_TRUE(meet("jose", "My friend José") && meet("café", "the cafe"));
  EXPECT_TRUE(meet("Who is Will?", "Will is my brother") && meet("US", "Born in the US"));
  EXPECT_TRUE(meet("땅콩을 먹어도 돼?", "땅콩에 알레르기가 있다") && meet("กินถั่วได้ไหม", "ฉันแพ้ถั่ว"));
  EXPECT_FALSE(meet("Will it rain? Tell us", "Will is in the US"));
}

}  // namespace
}  // namespace seamline::memory
