#include "support/test_snapshots.h"

namespace seamline::transfer {
namespace {

TEST_F(Snapshots, ADiffMarksWhatTheUserDidNotDo) {
  for (const char* key : {"city", "drink", "job", "name", "same"}) write(kAnn, key, "old");
  const memory::Outcome pet = write(kAnn, "pet", "cat");
  write(kAnn, "draft", "soon gone", "temp");
  const std::string before = take();
  write(kAnn, "city", "Lima");
  write(kAdmin, "drink", "rum");
  decide(kAnn, write(kAgent, "job", "baker"), true);
  write(kAgent, "hobby", "chess");
  write(kAdmin, "name", "Eve");
  write(kAnn, "name", "old");
  remove(kAnn, pet);
  now += 25h;
  EXPECT_THAT(changes(before),
              UnorderedElementsAre("changed city", "changed drink!", "changed job", "added hobby!",
                                   "changed_back name!", "removed pet", "expired draft"));
  EXPECT_EQ(parsed(to_json(compare(services, kAnn.user, "", "").value()))["not_by_user"].integer(),
            3);
}

TEST_F(Snapshots, AnyTwoCompareByIdOrDateInEitherOrder) {
  write(kAnn, "city", "Oslo");
  const std::string first = take();
  now += 48h;
  write(kAnn, "city", "Lima");
  const std::string second = take();
  write(kAdmin, "city", "Pune");
  EXPECT_THAT(changes(first, second), ElementsAre("changed city"));
  EXPECT_THAT(changes("2026-01-03", "2026-01-02"), ElementsAre("changed city"));
  EXPECT_THAT(changes(second, second), IsEmpty());
  EXPECT_EQ(compare(services, kAnn.user, "2025-12-31", "").error().code, "no_snapshot");
  EXPECT_EQ(compare(services, kBob.user, first, "").error().code, "no_snapshot");
}

TEST_F(Snapshots, AMemoryThatVanishedFromTheDatabaseShows) {
  write(kAnn, "city", "Oslo");
  const std::string before = take();
  tamper("DELETE FROM memories");
  EXPECT_THAT(changes(before), ElementsAre("removed city!"));
}

TEST_F(Snapshots, OneThatWasEditedIsRefusedAndTheNextIsWhole) {
  write(kAnn, "city", "Oslo");
  write(kAnn, "drink", "tea");
  const std::string damaged = take();
  tamper("DELETE FROM snapshot_items WHERE memory = (SELECT min(id) FROM memories)");
  EXPECT_EQ(compare(services, kAnn.user, damaged, "").error().code, "edited");
  EXPECT_THAT(changes(take()), IsEmpty());
}

}  // namespace
}  // namespace seamline::transfer
