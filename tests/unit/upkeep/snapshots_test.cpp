#include "test_core.h"
#include "upkeep/chores.h"
#include "upkeep/diff.h"
#include "upkeep/verification.h"

namespace seamline::upkeep {
namespace {

struct Snapshots : TestCore {
  std::string take() const {
    return transact([&](store::Transaction& transaction) {
      return take_snapshot(*core, transaction, kAnn.user, SnapshotCause::manual).id;
    });
  }
  std::vector<Snapshot> list(const UserName& user = kAnn.user) const {
    return read(
        [&](store::Reader& reader) { return list_snapshots(*core, reader, user, {}, 100); });
  }
  std::int64_t items() const {
    return read([](store::Reader& reader) {
      return reader.integer("SELECT count(*) FROM snapshot_items", {});
    });
  }
  // "changed city", with "!" if it isn't the user's doing.
  std::vector<std::string> changes(std::string_view from, std::string_view to = "") const {
    std::vector<std::string> found;
    const Diff diff = compare(*core, kAnn.user, from, to).value();
    for (const MemoryChange& change : diff.changes) {
      found.push_back(std::string(name_of(change.difference)) + ' ' + change.key +
                      (change.is_by_user() ? "" : "!"));
    }
    return found;
  }
};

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
  EXPECT_EQ(parsed(to_json(compare(*core, kAnn.user, "", "").value()))["not_by_user"].integer(), 3);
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
  EXPECT_EQ(compare(*core, kAnn.user, "2025-12-31", "").error().code, "no_snapshot");
  EXPECT_EQ(compare(*core, kBob.user, first, "").error().code, "no_snapshot");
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
  EXPECT_EQ(compare(*core, kAnn.user, damaged, "").error().code, "edited");
  EXPECT_THAT(changes(take()), IsEmpty());
}

TEST_F(Snapshots, VerificationNamesOneThatWasEdited) {
  write(kAnn, "city", "Oslo");
  const std::string id = take();
  EXPECT_THAT(check_store(*core).problems, IsEmpty());
  tamper("UPDATE snapshots SET taken_at = 1");
  tamper("UPDATE snapshot_items SET first_in = 0");
  EXPECT_THAT(check_store(*core).problems,
              ElementsAre(::testing::HasSubstr(id), ::testing::HasSubstr("copy of memory")));
}

TEST_F(Snapshots, AreTakenOnceADayForWhoeverHasChanges) {
  write(kAnn, "city", "Oslo");
  write(kBob, "city", "Riga");
  run_chores(*core, {});
  write(kAnn, "city", "Lima");
  now += 2h;
  run_chores(*core, {});
  EXPECT_EQ(list().size(), 1U);
  now += 24h;
  run_chores(*core, {});
  EXPECT_EQ(list().size(), 2U);
  EXPECT_EQ(list(kBob.user).size(), 1U);
}

TEST_F(Snapshots, ShareWhatDidNotChangeAndExpireButForTheNewest) {
  write(kAnn, "drink", "tea");
  for (const char* city : {"Oslo", "Lima", "Pune"}) {
    write(kAnn, "city", city);
    take();
  }
  EXPECT_EQ(items(), 4);
  now += 48h;
  run_chores(*core, {.snapshots = 24h});
  EXPECT_EQ(list().size(), 1U);
  EXPECT_EQ(items(), 2);
  EXPECT_THAT(changes(""), IsEmpty());
}

}  // namespace
}  // namespace seamline::upkeep
