#include "stats/stats.h"

#include "support/test_core.h"

namespace seamline::stats {
namespace {

struct Stats : TestCore {
  json::Document stats(const StatsQuery& query = {}) const {
    return parsed(gather_stats(services, query));
  }
};

// The figures that aren't zero.
std::string brief(json::Value figures) {
  std::string text;
  for (const json::Value figure : figures) {
    if (figure.integer() > 0) text.append(figure.key()).append("=").append(figure.raw()) += ' ';
  }
  return text;
}

TEST_F(Stats, FollowEachOverwriteToItsEnd) {
  for (const char* key : {"a", "b", "c", "d"}) write(kAnn, key, "old");
  const memory::Outcome first = write(kAgent, "a", "new");
  const memory::Outcome second = write(kAgent, "b", "new");
  for (int repeat = 0; repeat < 50; ++repeat) write(kAgent, "c", "new");
  write(kAgent, "d", "new");
  now += 60s;
  decide(kAnn, first, true);
  decide(kAnn, second, false);
  write(kAnn, "d", "mine");
  EXPECT_EQ(brief(stats()["overwrites"]),
            "attempted=4 held=4 approved=1 rejected=1 waiting=1 lapsed=1 median_wait_seconds=60 "
            "longest_wait_seconds=60 ");
  EXPECT_EQ(stats()["rules"].at(0)["rule"].text(), "conflict");
  EXPECT_EQ(brief(stats({.user = kBob.user})["overwrites"]), "");
}

TEST_F(Stats, CountWritesThatAPersonThenCorrectedOrUndid) {
  write(kAgent, "city", "Olso");
  write(kAnn, "city", "Oslo");
  write(kAnn, "city", "Lima");
  remove(kAnn, write(kAgent, "pet", "cat"));
  write(kAgent, "drink", "tea");
  write(kAgent, "plan", "gold");
  EXPECT_EQ(brief(stats()["writes"]), "attempted=4 passed=3 blocked=1 corrected=1 undone=1 ");
}

TEST_F(Stats, HaveEveryDayOfThePeriodAndNoOther) {
  write(kAgent, "a", "1");
  now += 24h;
  write(kAgent, "b", "2");
  now += 48h;
  const json::Document three = stats({.days = 3});
  ASSERT_EQ(three["days"].size(), 3U);
  EXPECT_EQ(three["days"].at(0)["day"].text(), "2026-01-02");
  EXPECT_EQ(brief(three["days"].at(0)["writes"]), "attempted=1 passed=1 ");
  EXPECT_EQ(brief(three["writes"]), "attempted=1 passed=1 ");
}

TEST_F(Stats, NameARuleOnceItsHoldsAreNearlyAlwaysApproved) {
  write(kAnn, "count", "none");
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(stats()["nearly_always_approved"].size(), 0U);
    decide(kAnn, write(kAgent, "count", std::to_string(round)), round > 0);
  }
  EXPECT_EQ(stats()["nearly_always_approved"].raw(),
            R"([{"kind":"memory","rule":"conflict","approved":9,"decided":10}])");
}

TEST_F(Stats, WithoutTextHideANamespaceThatAWriterNamed) {
  write(kAgent, "a", "1", "quokka");
  write(kAgent, "a", "1", "temp");
  EXPECT_THAT(std::string(stats().source()), HasSubstr("quokka"));
  const json::Document counts = stats({.without_text = true});
  EXPECT_THAT(std::string(counts.source()), ::testing::Not(HasSubstr("quokka")));
  EXPECT_EQ(counts["namespaces"].at(1)["namespace"].text(), "temp");
}

}  // namespace
}  // namespace seamline::stats
