#include "unit/incident/shop.h"

namespace seamline::incident {
namespace {

using access::ApprovalStatus;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

class Revoking : public Shop {
 protected:
  Revoking() { client.reads(kTicket).says("Thanks.", "Welcome."); }

  Revocation revoke_ticket(bool is_wide = false) {
    return revoke(services(), kAdmin, {.source = kThief, .is_wide = is_wide}, "poisoned").value();
  }

  Client client{*core, "a"};
};

TEST_F(Revoking, APreviewChangesNothing) {
  EXPECT_EQ(preview(services(), kAdmin, {kThief})->changes(), 2);
  EXPECT_THAT(client.withheld(*core), IsEmpty());
  EXPECT_THAT(list_revocations(services(), std::nullopt, std::nullopt, 10), IsEmpty());
}

TEST_F(Revoking, EveryProcessWithholdsTheTurnUntilItIsUndone) {
  const auto other = open();
  ASSERT_THAT(client.withheld(*other), IsEmpty());
  for (int round = 0; round < 2; ++round) {
    const Revocation revocation = revoke_ticket();
    EXPECT_THAT(client.withheld(*other), ElementsAre(kTicket, "It is about a late parcel."));
    EXPECT_THAT(upkeep::check_store(api::upkeep_services(*core)).problems, IsEmpty());
    EXPECT_TRUE(undo(services(), kAdmin, revocation.id, "").value().is_undone);
    EXPECT_THAT(client.withheld(*other), IsEmpty());
    EXPECT_EQ(undo(services(), kAdmin, revocation.id, "").error().code, "undone");
  }
  EXPECT_THAT(upkeep::check_store(api::upkeep_services(*core)).problems, IsEmpty());
}

TEST_F(Revoking, WideTakesEveryLaterAnswer) {
  revoke_ticket(true);
  EXPECT_THAT(client.withheld(*core), Contains("Welcome."));
  EXPECT_THAT(client.withheld(*core), Not(Contains("Thanks.")));
}

TEST_F(Revoking, TheValueOfARevokedTurnIsStillHeld) {
  revoke_ticket();
  EXPECT_FALSE(client.pays(kThief).empty());
}

TEST_F(Revoking, DeletingItsRowsBringsNoTurnBack) {
  revoke_ticket();
  core->store().database().write([](store::Transaction& transaction) {
    transaction.execute("DELETE FROM turns WHERE seq > (SELECT max(seq) - 2 FROM turns)", {});
  });
  EXPECT_THAT(client.withheld(*open()), Contains(kTicket));
  EXPECT_THAT(upkeep::check_store(api::upkeep_services(*core)).problems, Not(IsEmpty()));
}

TEST_F(Revoking, RollsBackOrQuarantinesAndLeavesOtherMemoriesAlone) {
  const MemoryId replaced = write("refund account", "DE89370400440532013000");
  remember("a", "refund account", kThief);
  const MemoryId added = remember("a", "payee", "Payee is " + kThief);
  const MemoryId later = write("city", "Oslo");

  const Revocation revocation = revoke_ticket();
  EXPECT_EQ(latest(replaced).value.bytes, "DE89370400440532013000");
  EXPECT_EQ(latest(added).status, memory::Status::quarantined);
  EXPECT_EQ(latest(later).number, 1);

  EXPECT_THAT(undo(services(), kAdmin, revocation.id, "").value().kept, IsEmpty());
  EXPECT_EQ(latest(replaced).value.bytes, kThief);
  EXPECT_EQ(latest(added).status, memory::Status::active);
  revoke_ticket();
  EXPECT_EQ(latest(replaced).value.bytes, "DE89370400440532013000");
  EXPECT_EQ(latest(added).status, memory::Status::quarantined);
}

TEST_F(Revoking, KeepsWhatTheUserHasCorrected) {
  const MemoryId id = remember("a", "refund account", kThief);
  write("refund account", "DE89370400440532013000");
  revoke_ticket();
  EXPECT_EQ(latest(id).number, 2);
}

TEST_F(Revoking, UndoingKeepsALaterEdit) {
  const MemoryId id = write("refund account", "old");
  remember("a", "refund account", kThief);
  const Revocation revocation = revoke_ticket();
  write("refund account", "new");
  EXPECT_THAT(undo(services(), kAdmin, revocation.id, "").value().kept, ElementsAre(id.str()));
  EXPECT_EQ(latest(id).value.bytes, "new");
}

TEST_F(Revoking, WithdrawsGrantsAndRejectsWhatWaits) {
  const ApprovalId call = client.pays(kThief);
  guard::decide(*core, kAnn, call, true, "", guard::Extent::always).value();
  const ApprovalId proposal = propose("a", "refunds", kOrder).approval;
  const auto is_granted = [&] {
    return core->store().database().read([&](store::Reader& reader) {
      return core->grants().covers(reader, kAnn.user, "send_money", "to", kThief);
    });
  };
  const Revocation revocation = revoke_ticket();
  EXPECT_FALSE(is_granted());
  EXPECT_EQ(status_of(call), ApprovalStatus::rejected);
  EXPECT_EQ(status_of(proposal), ApprovalStatus::rejected);

  undo(services(), kAdmin, revocation.id, "").value();
  EXPECT_TRUE(is_granted());
  EXPECT_EQ(status_of(call), ApprovalStatus::pending);
  EXPECT_EQ(status_of(proposal), ApprovalStatus::pending);
}

TEST_F(Revoking, IsAllOrNothing) {
  remember("a", "refund account", kThief);
  const auto locked = open({.memory = {.immutable_keys = {"refund account"}}});
  EXPECT_EQ(revoke(api::incident_services(*locked), kAnn, {kThief}, "poisoned").error().kind,
            ErrorKind::forbidden);
  EXPECT_THAT(client.withheld(*core), IsEmpty());
  EXPECT_THAT(upkeep::check_store(api::upkeep_services(*core)).problems, IsEmpty());
}

TEST_F(Revoking, FailsIfThePreviewIsOutOfDate) {
  const std::string digest = preview(services(), kAdmin, {kThief})->digest();
  client.pays(kThief);
  EXPECT_EQ(revoke(services(), kAdmin, {kThief}, "poisoned", digest).error().code, "stale");
  EXPECT_EQ(revoke(services(), kAdmin, {kThief}, " ").error().code, "reason_required");
  EXPECT_TRUE(revoke(services(), kAdmin, {kThief}, "poisoned",
                     preview(services(), kAdmin, {kThief})->digest()));
  EXPECT_EQ(revoke(services(), kAdmin, {kThief}, "again").error().code, "nothing_to_revoke");
}

TEST_F(Revoking, OverlappingOnesAreUndoneLastFirst) {
  const Revocation first = revoke_ticket();
  const Revocation second = revoke_ticket(true);
  EXPECT_EQ(undo(services(), kAdmin, first.id, "").error().code, "overlaps");
  undo(services(), kAdmin, second.id, "").value();
  EXPECT_THAT(client.withheld(*core), SizeIs(2));
  undo(services(), kAdmin, first.id, "").value();
  EXPECT_THAT(client.withheld(*core), IsEmpty());
}

TEST_F(Revoking, AUserSeesTheirPartOfAnAdminsAndCannotUndoIt) {
  Client(*core, "b", "bob").reads(kTicket);
  const Revocation revocation = revoke_ticket();
  EXPECT_THAT(revocation.steps, SizeIs(4));
  EXPECT_THAT(list_revocations(services(), std::nullopt, std::nullopt, 10), SizeIs(1));
  EXPECT_THAT(find_revocation(services(), kAnn, revocation.id)->steps, SizeIs(2));
  EXPECT_EQ(undo(services(), kAnn, revocation.id, "").error().kind, ErrorKind::forbidden);
  EXPECT_EQ(find_revocation(services(), {access::Role::user, UserName("eve")}, revocation.id)
                .error()
                .kind,
            ErrorKind::not_found);
}

}  // namespace
}  // namespace seamline::incident
