#include "support/test_snapshots.h"
#include "upkeep/chores.h"
#include "upkeep/verification.h"

namespace seamline::upkeep {
namespace {

using KeptSnapshots = transfer::Snapshots;

TEST_F(KeptSnapshots, VerificationNamesOneThatWasEdited) {
  write(kAnn, "city", "Oslo");
  const std::string id = take();
  EXPECT_THAT(check_store(services).problems, IsEmpty());
  tamper("UPDATE snapshots SET taken_at = 1");
  tamper("UPDATE snapshot_items SET first_in = 0");
  EXPECT_THAT(check_store(services).problems,
              ElementsAre(::testing::HasSubstr(id), ::testing::HasSubstr("copy of memory")));
}

TEST_F(KeptSnapshots, AreTakenOnceADayForWhoeverHasChanges) {
  write(kAnn, "city", "Oslo");
  write(kBob, "city", "Riga");
  run_chores(services, {});
  write(kAnn, "city", "Lima");
  now += 2h;
  run_chores(services, {});
  EXPECT_EQ(list().size(), 1U);
  now += 24h;
  run_chores(services, {});
  EXPECT_EQ(list().size(), 2U);
  EXPECT_EQ(list(kBob.user).size(), 1U);
}

TEST_F(KeptSnapshots, ShareWhatDidNotChangeAndExpireButForTheNewest) {
  write(kAnn, "drink", "tea");
  for (const char* city : {"Oslo", "Lima", "Pune"}) {
    write(kAnn, "city", city);
    take();
  }
  EXPECT_EQ(items(), 4);
  now += 48h;
  run_chores(services, {.snapshots = 24h});
  EXPECT_EQ(list().size(), 1U);
  EXPECT_EQ(items(), 2);
  EXPECT_THAT(changes(""), IsEmpty());
}

}  // namespace
}  // namespace seamline::upkeep
