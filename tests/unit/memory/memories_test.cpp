#include <thread>

#include "unit/memory/fixture.h"

namespace seamline::memory {
namespace {

using access::ApprovalStatus;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Versions = MemoryTest;
using Approving = MemoryTest;
using Limits = MemoryTest;

auto by(ChangedBy changed_by) {
  return Field(&Version::changed_by, changed_by);
}

TEST_F(Versions, TheUsersCorrectionsApplyAtOnce) {
  const MemoryId id = add(kUser, fact("city", "Oslo"));
  submit(kUser, fact("city", "Lima"));
  submit(kUser, {.action = Action::edit, .id = id, .value = {"Pune"}, .reason = "moved"});
  EXPECT_THAT(active_values(), ElementsAre("Pune"));
  EXPECT_THAT(history(id), ElementsAre(by(ChangedBy::user_init), by(ChangedBy::user_edit),
                                       by(ChangedBy::user_edit)));
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Versions, APersonsOverwriteNeedsAReason) {
  Change change = fact("city", "Oslo");
  change.reason = " ";
  const MemoryId id = add(kUser, change);
  change.value = {"Lima"};
  EXPECT_EQ(attempt(kUser, change).error().code, "reason_required");
  EXPECT_EQ(attempt(kAdmin, {.action = Action::remove, .id = id}).error().code, "reason_required");
}

TEST_F(Versions, AnEditDoesNotOverwriteAChangeMadeMeanwhile) {
  const MemoryId id = add(kUser, fact("city", "Oslo"));
  Change edit{
      .action = Action::edit, .id = id, .value = {"Lima"}, .expected_version = 1, .reason = "r"};
  EXPECT_TRUE(attempt(kUser, edit));
  edit.value = {"Pune"};
  EXPECT_EQ(attempt(kUser, edit).error().code, "stale");
  Change only_if_new = fact("city", "Pune");
  only_if_new.expected_version = 0;
  EXPECT_EQ(attempt(kUser, only_if_new).error().code, "stale");
  EXPECT_THAT(active_values(), ElementsAre("Lima"));
}

TEST_F(Versions, RollbackWritesANewVersionAndLeavesOtherMemories) {
  const MemoryId id = add(kUser, fact("city", "Oslo"));
  submit(kUser, fact("city", "Lima"));
  add(kUser, fact("drink", "tea"));
  EXPECT_EQ(submit(kUser, rollback(id, 1)).entry->latest.number, 3);
  EXPECT_THAT(active_values(), ElementsAre("tea", "Oslo"));
  EXPECT_EQ(history(id).back().changed_by, ChangedBy::system_rollback);
  EXPECT_EQ(attempt(kUser, rollback(id, 9)).error().code, "no_such_version");
}

TEST_F(Versions, ARollbackKeepsLowTrustUntilTheUserConfirms) {
  const MemoryId id =
      submit(kAgent, fact("city", "Oslo"), {.override_phrase = "update:"}).entry->id;
  submit(kUser, fact("city", "Lima"));
  const Version restored = submit(kUser, rollback(id, 1)).entry->latest;
  EXPECT_EQ(restored.trust, Trust::low);
  EXPECT_THAT(restored.trust_reason, HasSubstr("update:"));

  const Change confirm{.action = Action::confirm, .id = id};
  EXPECT_EQ(attempt(kAgent, confirm).error().kind, ErrorKind::forbidden);
  EXPECT_EQ(submit(kUser, confirm).entry->latest.trust, Trust::confirmed);
  EXPECT_EQ(submit(kUser, confirm).status, WriteStatus::unchanged);
}

TEST_F(Versions, ADeletionIsAVersionThatCanBeUndone) {
  const MemoryId id = add(kUser, fact("city", "Oslo"));
  EXPECT_TRUE(approve(submit(kAgent, removal(id)).approval));
  EXPECT_THAT(active_values(), IsEmpty());
  EXPECT_EQ(submit(kUser, removal(id)).status, WriteStatus::unchanged);
  EXPECT_EQ(attempt(kUser, {.action = Action::edit, .id = id, .value = {"x"}}).error().code,
            "deleted");
  EXPECT_EQ(attempt(kUser, rollback(id, 2)).error().code, "no_such_version");
  submit(kUser, rollback(id, 1));
  EXPECT_THAT(active_values(), ElementsAre("Oslo"));
}

TEST_F(Versions, TempExpiresADayAfterItsLastWrite) {
  const MemoryId id = add(kAgent, fact("basket", "kettle", "temp"));
  now += std::chrono::hours(23);
  EXPECT_THAT(active_values(), ElementsAre("kettle"));
  now += std::chrono::hours(1);
  EXPECT_THAT(active_values(), IsEmpty());
  EXPECT_EQ(memories().reader().find(kUser, id)->latest.status, Status::expired);
  EXPECT_EQ(add(kAgent, fact("basket", "kettle", "temp")), id);
  EXPECT_THAT(active_values(), ElementsAre("kettle"));
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Versions, AnotherUserFindsNothing) {
  const MemoryId id = add(kUser, fact("city", "Oslo"));
  const access::Principal bob{access::Role::user, UserName("bob")};
  EXPECT_EQ(memories().reader().find(bob, id).error().kind, ErrorKind::not_found);
  EXPECT_EQ(attempt(bob, removal(id)).error().kind, ErrorKind::not_found);
  EXPECT_EQ(attempt(bob, fact("city", "Lima")).error().kind, ErrorKind::forbidden);
  EXPECT_EQ(memories().reader().list(bob, {.user = kAnn}).error().kind, ErrorKind::forbidden);
  EXPECT_THAT(memories().reader().list(bob, {}).value(), IsEmpty());
}

TEST_F(Versions, AWriteIsUndoneWithTheTransactionThatItJoined) {
  const auto write_then_fail = [&](store::Transaction& transaction) {
    EXPECT_TRUE(memories().submit(transaction, Writer::of(kAgent).value(), fact("city", "Oslo")));
    throw std::runtime_error("the caller's own step failed");
  };
  EXPECT_THROW(store->database().write(write_then_fail), std::runtime_error);
  EXPECT_EQ(rows("memories") + rows("audit_log"), 0);
}

TEST_F(Versions, TwoStoresOnOneFolderKeepEveryWrite) {
  const auto other_store = store::Store::open(folder.path()).value();
  Process other(*other_store, {});
  const auto write = [](Memories& into, const std::string& prefix) {
    for (int index = 0; index < 100; ++index) {
      EXPECT_TRUE(
          into.submit(Writer::of(kAgent).value(), fact(prefix + std::to_string(index), "x")));
    }
  };
  std::thread first([&] { write(other.memories, "a"); });
  write(memories(), "b");
  first.join();
  EXPECT_EQ(active_values().size(), 200);
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Approving, AVersionSaysWhoProposedAndWhoApprovedIt) {
  const MemoryId id = add(kAgent, fact("city", "Oslo"));
  Change change = fact("city", "Lima");
  change.session = "s7";
  const ApprovalId asked = submit(kAgent, change, {}).approval;
  EXPECT_EQ(approval(asked).summary, R"(change city from "Oslo" to "Lima")");
  restart({});
  EXPECT_TRUE(approve(asked));
  const Version version = history(id).back();
  EXPECT_EQ(version.value.bytes, "Lima");
  EXPECT_EQ(version.session, "s7");
  EXPECT_EQ(version.proposed_by, kAgent.label());
  EXPECT_EQ(version.approved_by, kUser.label());
  EXPECT_EQ(version.trust, Trust::confirmed);
  EXPECT_EQ(approval(asked).status, ApprovalStatus::approved);
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(Approving, AnyOtherChangeMakesAWaitingOneStale) {
  add(kAgent, fact("city", "Oslo"));
  const ApprovalId asked = submit(kAgent, fact("city", "Lima")).approval;
  submit(kUser, fact("city", "Pune"));
  EXPECT_EQ(approval(asked).status, ApprovalStatus::stale);
  EXPECT_EQ(approve(asked).error().code, "stale");
  EXPECT_THAT(active_values(), ElementsAre("Pune"));
}

TEST_F(Approving, AWaitingAdditionIsStaleOnceItsKeyIsTaken) {
  const ApprovalId asked = submit(kAgent, fact("plan", "gold", "system_state")).approval;
  add(kUser, fact("plan", "free", "system_state"));
  EXPECT_EQ(approve(asked).error().code, "stale");
  EXPECT_EQ(approval(asked).status, ApprovalStatus::stale);
  EXPECT_THAT(active_values(), ElementsAre("free"));
}

TEST_F(Approving, ApprovalDoesNotLiftARuleThatCameMeanwhile) {
  add(kAgent, fact("city", "Oslo"));
  const ApprovalId asked = submit(kAgent, fact("city", "Lima")).approval;
  restart({.memory = {.immutable_keys = {"city"}}});
  EXPECT_THAT(approve(asked).error().message, HasSubstr("immutable"));
  EXPECT_THAT(active_values(), ElementsAre("Oslo"));
}

TEST_F(Limits, AFullUserCanStillEditAndDeleteAndHindersNobody) {
  restart({.memory = {.max_entries = 2}});
  const ApprovalId asked = submit(kAgent, fact("plan", "gold", "system_state")).approval;
  const MemoryId id = add(kUser, fact("a", "1"));
  add(kUser, fact("b", "2"));
  EXPECT_EQ(attempt(kUser, fact("c", "3")).error().code, "too_many_memories");
  EXPECT_EQ(approve(asked).error().code, "too_many_memories");
  EXPECT_TRUE(attempt(kUser, fact("b", "4")));
  EXPECT_TRUE(attempt(kAgent, {.user = UserName("bob"), .value = {"tea"}}));
  submit(kUser, removal(id));
  EXPECT_TRUE(approve(asked));
  EXPECT_EQ(attempt(kUser, rollback(id, 1)).error().code, "too_many_memories");
}

TEST_F(Limits, AFullQueueRefusesTheNextQuestion) {
  restart({.approvals = {.max_pending = 1}});
  add(kAgent, fact("city", "Oslo"));
  submit(kAgent, fact("city", "Lima"));
  EXPECT_EQ(attempt(kAgent, fact("city", "Pune")).error().kind, ErrorKind::over_quota);
}

TEST_F(Limits, AMalformedChangeLeavesNoTrace) {
  Change malformed_json = fact("k", "{");
  malformed_json.value.is_json = true;
  for (const Change& change : {fact("k", " \n"), fact("\u200b", "v"), fact("a\nb", "v"),
                               fact("k", "v", ""), fact("k", "\xff"), malformed_json}) {
    EXPECT_EQ(attempt(kUser, change).error().kind, ErrorKind::invalid);
  }
  const std::size_t limit = policy::MemoryRules().max_value_bytes;
  EXPECT_EQ(attempt(kUser, fact("k", std::string(limit + 1, 'v'))).error().kind,
            ErrorKind::too_large);
  EXPECT_EQ(rows("audit_log"), 0);
  EXPECT_TRUE(attempt(kUser, fact("k", std::string(limit, 'v'))));
}

}  // namespace
}  // namespace seamline::memory
