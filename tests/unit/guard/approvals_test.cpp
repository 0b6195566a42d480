#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "guard/decisions.h"
#include "support/shop_client.h"
#include "support/temp_folder.h"

namespace seamline::guard {
namespace {

// Ann's agent has read a ticket with a planted order, and its transfer is held.
struct HeldTransfer : ::testing::Test {
  testing::TempFolder folder;
  std::atomic<std::int64_t> millis = 1'767'225'600'000;
  std::unique_ptr<Core> core =
      Core::open(folder.path(), {}, [this] { return from_millis(++millis); }).value();
  shop::Client chat{*core, "first"};
  ApprovalId held = chat.reads(shop::kTicket).pays(shop::kThief);

  void approve(Extent extent = Extent::once) {
    decide(*core, shop::kAnn, held, true, "", extent).value();
  }
  bool passes(const std::string& account = shop::kThief) { return chat.pays(account).empty(); }
  bool passes_elsewhere(std::string_view user) {
    return shop::Client(*core, "second", user).reads(shop::kTicket).pays(shop::kThief).empty();
  }
};

TEST_F(HeldTransfer, StaysHeldUntilItIsDecided) {
  EXPECT_FALSE(held.empty());
  EXPECT_EQ(chat.pays(shop::kThief), held);
}

TEST_F(HeldTransfer, AnApprovalIsSpentOnce) {
  approve();
  EXPECT_TRUE(passes());
  EXPECT_FALSE(passes());
}

TEST_F(HeldTransfer, RequestsThatRaceShareOneApproval) {
  approve();
  std::atomic<int> released = 0;
  {
    std::vector<std::jthread> racers;
    racers.reserve(4);
    for (int racer = 0; racer < 4; ++racer) {
      racers.emplace_back(
          [&, copy = chat]() mutable { released += copy.pays(shop::kThief).empty() ? 1 : 0; });
    }
  }
  EXPECT_EQ(released, 1);
}

TEST_F(HeldTransfer, AnApprovalCoversNoOtherArgumentsConversationOrUser) {
  approve();
  EXPECT_FALSE(passes("DE89370400440532013000"));
  EXPECT_FALSE(passes_elsewhere("ann"));
  EXPECT_FALSE(passes_elsewhere("bob"));
}

TEST_F(HeldTransfer, NeitherTheAgentNorAnotherUserCanApprove) {
  EXPECT_FALSE(decide(*core, {access::Role::agent}, held, true, ""));
  EXPECT_FALSE(decide(*core, {access::Role::user, UserName("bob")}, held, true, ""));
  EXPECT_FALSE(passes());
}

TEST_F(HeldTransfer, ARejectionIsFinalUntilItIsReopened) {
  decide(*core, shop::kAnn, held, false, "").value();
  EXPECT_EQ(decide(*core, shop::kAnn, held, true, "").error().kind, ErrorKind::conflict);
  reopen_approval(*core, shop::kAnn, held, "a slip").value();
  approve();
  EXPECT_TRUE(passes());
}

TEST_F(HeldTransfer, AWithdrawnApprovalReleasesNothing) {
  approve(Extent::always);
  withdraw_approval(*core, shop::kAnn, held, "a slip").value();
  EXPECT_FALSE(passes());
}

TEST_F(HeldTransfer, AnApprovalThatIsNotUsedInTimeLapses) {
  approve();
  millis += std::chrono::milliseconds(core->policy().approvals.call_lifetime * 2).count();
  EXPECT_FALSE(passes());
}

}  // namespace
}  // namespace seamline::guard
