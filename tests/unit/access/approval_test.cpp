#include "access/approval.h"

#include "test_access.h"

namespace seamline::access {
namespace {

Approval anns(ApprovalKind kind, policy::Approver approver = policy::Approver::user) {
  return {{.user = UserName("ann"), .kind = kind, .approver = approver}};
}

std::optional<ErrorKind> refusal(Role role, std::string_view user, const Approval& approval) {
  return failure_of(check_may_decide({role, UserName(user)}, approval));
}

TEST(MayDecide, AUserDecidesOnlyTheirOwn) {
  EXPECT_EQ(refusal(Role::user, "ann", anns(ApprovalKind::call)), std::nullopt);
  EXPECT_EQ(refusal(Role::user, "bob", anns(ApprovalKind::call)), ErrorKind::not_found);
}

TEST(MayDecide, AgentsGuestsAndOperatorsNeverDo) {
  for (const Role role : {Role::agent, Role::guest, Role::operator_}) {
    EXPECT_EQ(refusal(role, "", anns(ApprovalKind::call)), ErrorKind::forbidden);
    EXPECT_EQ(refusal(role, "ann", anns(ApprovalKind::memory)), ErrorKind::forbidden);
  }
}

TEST(MayDecide, ACallForAReviewerIsNotTheUsers) {
  const Approval call = anns(ApprovalKind::call, policy::Approver::reviewer);
  EXPECT_EQ(refusal(Role::user, "ann", call), ErrorKind::forbidden);
  EXPECT_EQ(refusal(Role::reviewer, "", call), std::nullopt);
  EXPECT_EQ(refusal(Role::admin, "", call), std::nullopt);
}

TEST(MayDecide, AReviewerDoesNotSeeMemories) {
  EXPECT_EQ(refusal(Role::reviewer, "", anns(ApprovalKind::memory)), ErrorKind::not_found);
}

TEST(MayDecide, NothingIsDecidedTwice) {
  Approval call = anns(ApprovalKind::call);
  call.status = ApprovalStatus::rejected;
  EXPECT_EQ(refusal(Role::admin, "", call), ErrorKind::conflict);
}

TEST(MaySee, GuestsAndOperatorsSeeNone) {
  EXPECT_TRUE(may_see({Role::agent}, anns(ApprovalKind::call)));
  EXPECT_FALSE(may_see({Role::guest}, anns(ApprovalKind::call)));
  EXPECT_FALSE(may_see({Role::operator_}, anns(ApprovalKind::call)));
}

}  // namespace
}  // namespace seamline::access
