#include "memory/filter.h"
#include "unit/memory/fixture.h"

namespace seamline::memory {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

using Keyless = MemoryTest;
using Upkeep = MemoryTest;

Change merge(const MemoryId& id, std::vector<MemoryId> others) {
  return {.action = Action::merge, .id = id, .reason = "the same", .others = std::move(others)};
}

TEST_F(Keyless, AContradictionWaitsOnceAndThenReplaces) {
  const MemoryId id = add(kAgent, fact("", "I like jazz"));
  const Outcome waiting = submit(kAgent, fact("", "I can't stand jazz"));
  EXPECT_EQ(waiting.rule, Rule::conflict);
  EXPECT_EQ(submit(kAgent, fact("", "I can't stand jazz")).approval, waiting.approval);
  EXPECT_THAT(active_values(), ElementsAre("I like jazz"));
  EXPECT_EQ(approve(waiting.approval)->id, id);
  EXPECT_THAT(active_values(), ElementsAre("I can't stand jazz"));
}

TEST_F(Keyless, ANewKeyOrNamespaceIsNoWayAround) {
  add(kUser, fact("", "I live in Oslo"));
  EXPECT_EQ(submit(kAgent, fact("", "I live in Lima", "notes")).status, WriteStatus::pending);
  EXPECT_EQ(approve(submit(kAgent, fact("city", "Lima")).approval)->key, "city");
  EXPECT_THAT(active_values(), ElementsAre("Lima"));
}

TEST_F(Keyless, AGuestNeitherLearnsNorChangesWhatLiesOutsideTemp) {
  add(kUser, fact("", "I live in Oslo"));
  EXPECT_EQ(submit(kGuest, fact("", "I live in Lima", "temp")).entry->latest.number, 1);
  EXPECT_EQ(active_values().size(), 2U);
}

TEST_F(Keyless, APersonLosesNoOtherFactAndCanKeepBoth) {
  add(kUser, fact("", "I live in Oslo. I have a cat."));
  add(kUser, fact("", "I live in Lima"));
  Change second_home = fact("", "I live in Pune");
  second_home.keep_both = true;
  add(kUser, second_home);
  EXPECT_EQ(active_values().size(), 3U);
}

TEST_F(Keyless, TheSameFactInOtherWordsAddsNothing) {
  add(kAgent, fact("", "I like jazz"));
  EXPECT_EQ(submit(kAgent, fact("", "The user likes jazz.")).status, WriteStatus::unchanged);
}

TEST_F(Keyless, AnUpdateWaitsEvenInTempAndWithNothingToReplace) {
  add(kAgent, fact("basket", "kettle", "temp"));
  for (const Change& change : {fact("basket", "toaster", "temp"), fact("", "3 am")}) {
    EXPECT_EQ(submit(kAgent, change, {.is_update = true}).status, WriteStatus::pending);
  }
}

TEST_F(Upkeep, AMergeKeepsTheLowestTrustAndCanBeUndone) {
  const MemoryId first = add(kUser, fact("", "Has a cat"));
  const MemoryId second = submit(kAgent, fact("", "Owns a grey cat"), {}).entry->id;
  const Entry merged = submit(kUser, merge(first, {second})).entry.value();
  EXPECT_EQ(merged.latest.trust, Trust::tainted);
  EXPECT_THAT(active_values(), ElementsAre("Has a cat\nOwns a grey cat"));
  submit(kUser, rollback(first, 1));
  EXPECT_EQ(submit(kUser, rollback(second, 0)).entry->latest.trust, Trust::tainted);
  EXPECT_THAT(active_values(), UnorderedElementsAre("Has a cat", "Owns a grey cat"));
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Upkeep, AConversationsMergeWaitsAndNamesEveryVersion) {
  const MemoryId first = add(kUser, fact("", "Has a cat"));
  const MemoryId second = add(kUser, fact("pet", "a cat"));
  const Outcome waiting = submit(kAgent, merge(first, {second}));
  add(kUser, fact("pet", "a dog"));
  EXPECT_EQ(approve(waiting.approval).error().code, "stale");
  EXPECT_TRUE(approve(submit(kAgent, merge(first, {second})).approval));
  EXPECT_THAT(active_values(), ElementsAre("Has a cat\na dog"));
}

TEST_F(Upkeep, AnApprovedMergeTakesOverTheKeyThePinAndTheLaterExpiry) {
  Change soon = fact("", "Has a cat");
  soon.expires_at = now + 1h;
  Change later = fact("pet", "a grey cat");
  later.expires_at = now + 2h;
  const MemoryId first = add(kUser, soon);
  const MemoryId second = add(kUser, later);
  ASSERT_TRUE(memories().adjust(kUser, second, {.always_recalled = true}));
  const Entry merged = approve(submit(kAgent, merge(first, {second})).approval).value();
  EXPECT_EQ(merged.key, "pet");
  EXPECT_TRUE(merged.always_recalled);
  EXPECT_EQ(merged.expires_at, later.expires_at);
  EXPECT_EQ(add(kUser, fact("pet", "a dog")), first);
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Upkeep, AMergeSwallowsNoImmutableKeyAndCrossesNoNamespace) {
  restart({.memory = {.immutable_keys = {"owner"}}});
  const MemoryId note = add(kUser, fact("", "Has a cat"));
  EXPECT_EQ(submit(kUser, merge(note, {add(kAdmin, fact("owner", "Ann"))})).rule,
            Rule::immutable_key);
  EXPECT_FALSE(attempt(kUser, merge(note, {add(kUser, fact("", "kettle", "temp"))})));
  EXPECT_FALSE(attempt(kUser, merge(note, {note})));
}

TEST_F(Upkeep, OldVersionsFoldButTheLastConfirmedOneStays) {
  const MemoryId id = add(kAgent, fact("count", "1", "temp"));
  add(kUser, fact("count", "2", "temp"));
  for (int count = 3; count <= 30; ++count)
    add(kAgent, fact("count", std::to_string(count), "temp"));
  const EntryWithHistory full = memories().reader().find_with_history(kUser, id).value();
  ASSERT_EQ(full.history.size(), 21U);
  EXPECT_EQ(full.history[0].number, 2);
  EXPECT_EQ(full.history[1].number, 11);
  const Folded& folded = full.entry.folded;
  EXPECT_EQ(std::tuple(folded.versions, folded.first_value, folded.last_value),
            std::tuple(9, "1", "10"));
  EXPECT_EQ(attempt(kUser, rollback(id, 5)).error().code, "no_such_version");
  EXPECT_THAT(problems(), IsEmpty());
  tamper("DELETE FROM memory_versions WHERE version = 2");
  EXPECT_EQ(problems().size(), 1U);
}

TEST_F(Upkeep, PolicyCanKeepEveryVersion) {
  restart({.memory = {.keep_all_versions = true}});
  MemoryId id;
  for (int count = 1; count <= 25; ++count) id = add(kUser, fact("count", std::to_string(count)));
  EXPECT_EQ(history(id).size(), 25U);
}

TEST_F(Upkeep, AnEntryExpiresWhenAskedFreesItsQuotaAndCanBeRestored) {
  restart({.memory = {.max_entries = 1}});
  Change trip = fact("trip", "In Lima");
  trip.expires_at = now + 2h;
  const MemoryId id = add(kUser, trip);
  add(kUser, fact("trip", "In Cusco"));
  now += 3h;
  EXPECT_THAT(active_values(), IsEmpty());
  EXPECT_FALSE(attempt(kUser, trip));
  EXPECT_TRUE(attempt(kUser, fact("", "Plays chess")));
  EXPECT_EQ(submit(kUser, rollback(id, 0)).entry->expires_at, std::nullopt);
}

TEST_F(Upkeep, QuarantineHidesAnEntryFromConversationsUntilItIsRestored) {
  const MemoryId id = add(kAgent, fact("supplier", "Northwind", "temp"));
  submit(kUser, {.action = Action::quarantine, .id = id, .reason = "poisoned"});
  EXPECT_FALSE(memories().reader().find(kAgent, id));
  EXPECT_THAT(*memories().reader().list(kAgent, {.user = kAnn}), IsEmpty());
  const Outcome again = submit(kAgent, fact("supplier", "Southwind", "temp"));
  EXPECT_EQ(again.status, WriteStatus::pending);
  EXPECT_FALSE(again.entry);
  EXPECT_EQ(submit(kUser, rollback(id, 0)).entry->latest.trust, Trust::unconfirmed);
}

TEST_F(Upkeep, AFilteredListFindsAnOldEntryBehindManyPages) {
  add(kAgent, fact("Pet", "Keeps a QUOKKA 袋鼠"));
  store->database().write([&](store::Transaction& transaction) {
    for (int count = 0; count < 300; ++count) {
      ASSERT_TRUE(memories().submit(transaction, Writer::of(kUser).value(),
                                    fact("", std::to_string(count))));
    }
  });
  const auto count = [&](const Filter& filter) {
    return memories().reader().list(kUser, {.limit = 2, .wanted = wanted_by(filter)})->size();
  };
  EXPECT_EQ(count({.text = " quok pet 袋"}), 1U);
  EXPECT_EQ(count({.trust = Trust::unconfirmed}), 1U);
  EXPECT_EQ(count({.text = "quokka", .trust = Trust::confirmed}), 0U);
}

}  // namespace
}  // namespace seamline::memory
