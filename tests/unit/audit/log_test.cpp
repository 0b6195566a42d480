#include "audit/log.h"

#include <thread>

#include "test_log.h"

namespace seamline::audit {
namespace {

using ::testing::IsEmpty;

struct LogTest : ::testing::Test, TestLog {
  std::string latest_state(std::string_view subject) const {
    return store->database().read(
        [&](store::Reader& reader) { return log->latest_state(reader, subject); });
  }
};

TEST_F(LogTest, RecordsWhoChangedWhatAndWhy) {
  append({.user = UserName("ann"),
          .action = "memory.write",
          .subject = "mem_1",
          .outcome = "applied",
          .changed_by = "user ann",
          .reason = "搬家了",
          .details = json::Object().set("new_value", "Lima")});
  const Record record = list().at(0);
  EXPECT_TRUE(record.intact);
  EXPECT_EQ(record.entry.at, now);
  EXPECT_EQ(record.entry.action, "memory.write");
  EXPECT_EQ(record.user.str(), "ann");
  EXPECT_EQ(record.changed_by, "user ann");
  EXPECT_EQ(record.reason, "搬家了");
  EXPECT_EQ(record.details, R"({"new_value":"Lima"})");
}

TEST_F(LogTest, EachUserAndTheSystemHaveAChain) {
  append_for("ann", 2);
  append_for("", 1);
  append_for("ann", 1);
  EXPECT_EQ(list({.user = UserName("ann")}).at(0).entry.seq, 3);
  EXPECT_EQ(list({.user = UserName()}).size(), 1U);
  EXPECT_THAT(list({.user = UserName("bob")}), IsEmpty());
  EXPECT_EQ(verify().entries, 4U);
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(LogTest, PagesNewestFirst) {
  append_for("ann", 3);
  const auto first = list({.limit = 2});
  ASSERT_EQ(first.size(), 2U);
  EXPECT_EQ(first[0].entry.seq, 3);
  const auto rest = list({.before = first[1].entry.position});
  ASSERT_EQ(rest.size(), 1U);
  EXPECT_EQ(rest[0].entry.seq, 1);
}

TEST_F(LogTest, ASubjectIsLookedUpWithinItsUser) {
  append({.user = UserName("ann"), .subject = "mem_1"});
  EXPECT_EQ(list({.subject = "mem_1"}).size(), 1U);
  EXPECT_THAT(list({.user = UserName("bob"), .subject = "mem_1"}), IsEmpty());
}

TEST_F(LogTest, NoSecretReachesTheDisk) {
  const std::string card = "4532015112830366";
  append({.changed_by = card, .reason = "pay " + card, .details = json::Object().set("to", card)});
  EXPECT_TRUE(is_on_disk("pay [payment card]"));
  EXPECT_FALSE(is_on_disk(card));
}

TEST_F(LogTest, EqualEventsHaveDifferentCommitments) {
  append_for("ann", 2);
  EXPECT_NE(list().at(0).entry.commitment, list().at(1).entry.commitment);
}

TEST_F(LogTest, AnEditToAnyColumnIsFound) {
  for (const std::string_view edit :
       {"owner = 'other'", "seq = 9", "at = 0", "action = 'x'", "subject = 'x'", "outcome = 'x'",
        "state = 'x'", "commitment = x'00'", "previous = 'x'", "mac = 'x'", "body = x''",
        "body = CAST(replace(CAST(body AS TEXT), 'because', 'decease') AS BLOB)"}) {
    TestLog edited;
    edited.append_for("ann", 1);
    edited.tamper(fmt::format("UPDATE audit_log SET {}", edit));
    EXPECT_THAT(edited.verify().problems, one_problem("was edited")) << edit;
    EXPECT_FALSE(edited.list().at(0).intact) << edit;
    EXPECT_EQ(edited.list().at(0).reason, "") << edit;
  }
}

TEST_F(LogTest, ARemovedEntryIsFound) {
  append_for("ann", 3);
  append_for("bob", 2);
  tamper("DELETE FROM audit_log WHERE position = 2");
  EXPECT_THAT(verify().problems, one_problem("before entry 3 was removed"));
  tamper("DELETE FROM audit_log WHERE position = 4");
  EXPECT_EQ(verify().problems.size(), 2U);
}

TEST_F(LogTest, AChainVerifiesAcrossARotation) {
  append_for("ann", 1);
  store->keys().rotate().value();
  append_for("ann", 1);
  EXPECT_TRUE(list().at(0).entry.mac.starts_with("2."));
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(LogTest, TwoConnectionsExtendOneChain) {
  const auto other_store = store::Store::open(folder.path()).value();
  Log other_log(*other_store, secrets);
  std::thread other([&] {
    for (int count = 0; count < 30; ++count) {
      other_store->database().write([&](store::Transaction& transaction) {
        other_log.append(transaction, {.user = UserName("ann")});
      });
      other_log.checkpoints().flush();
    }
  });
  append_for("ann", 30);
  log->checkpoints().flush();
  other.join();
  EXPECT_EQ(list().at(0).entry.seq, 60);
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(LogTest, KnowsTheLatestStateOfASubject) {
  EXPECT_EQ(latest_state("row"), "");
  for (const char* state : {"first", "second", ""}) append({.subject = "row", .state = state});
  EXPECT_EQ(latest_state("row"), "second");
  tamper("UPDATE audit_log SET position = 99 WHERE seq = 1");
  EXPECT_EQ(latest_state("row"), "second");
  tamper("UPDATE audit_log SET state = 'first' WHERE seq = 2");
  EXPECT_EQ(latest_state("row"), "?");
}

TEST_F(LogTest, ARowMustBeInItsLoggedState) {
  for (const char* state : {"first", "second"}) append({.subject = "row", .state = state});
  EXPECT_THAT(verify([](Verifier& rows) { rows.intact("row", "second"); }).problems, IsEmpty());
  EXPECT_THAT(verify([](Verifier& rows) { rows.intact("row", "first"); }).problems,
              one_problem("not in the state"));
  EXPECT_THAT(verify([](Verifier& rows) { rows.edited("row", "the row"); }).problems,
              one_problem("the row was edited"));
  EXPECT_THAT(verify().problems, one_problem("its record was removed"));
}

}  // namespace
}  // namespace seamline::audit
