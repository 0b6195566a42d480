#include "access/approvals.h"

#include "test_access.h"

namespace seamline::access {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

struct ApprovalsTest : ::testing::Test, TestAccess {
  Result<Approval> try_ask(const Question& question, std::string_view identity) {
    return store->database().write([&](store::Transaction& transaction) {
      return approvals.ask(transaction, question, identity);
    });
  }

  Approval ask(std::string_view identity, ApprovalKind kind = ApprovalKind::call) {
    return try_ask({.user = ann, .kind = kind, .summary = std::string(identity)}, identity).value();
  }

  void settle(const Approval& asked, ApprovalStatus status, std::string_view by = "ann") {
    store->database().write([&](store::Transaction& transaction) {
      Approval approval = approvals.find(transaction, asked.id).value();
      approvals.settle(transaction, approval, status, by, "a reason");
    });
  }

  std::optional<Approval> find(const Approval& asked) const {
    return store->database().read(
        [&](store::Reader& reader) { return approvals.find(reader, asked.id); });
  }

  std::vector<std::string> summaries(const ApprovalQuery& query) const {
    std::vector<std::string> found;
    store->database().read([&](store::Reader& reader) {
      for (const Approval& approval : approvals.list(reader, query)) {
        found.push_back(approval.summary);
      }
    });
    return found;
  }
};

TEST_F(ApprovalsTest, TheSameQuestionIsAskedOnce) {
  const Approval first = ask("pay");
  EXPECT_EQ(ask("pay").id, first.id);
  settle(first, ApprovalStatus::rejected);
  EXPECT_EQ(ask("pay").status, ApprovalStatus::rejected);
  EXPECT_NE(try_ask({.user = bob}, "pay")->id, first.id);
}

TEST_F(ApprovalsTest, ItIsAskedAgainOnceSpentOrExpired) {
  const Approval spent = ask("pay");
  settle(spent, ApprovalStatus::spent);
  const Approval rejected = ask("pay");
  EXPECT_NE(rejected.id, spent.id);
  settle(rejected, ApprovalStatus::rejected);
  now += rules.call_lifetime;
  EXPECT_EQ(ask("pay").status, ApprovalStatus::pending);
}

TEST_F(ApprovalsTest, SpendingKeepsWhoDecided) {
  const Approval asked = ask("pay");
  settle(asked, ApprovalStatus::approved, "ann");
  settle(asked, ApprovalStatus::spent, "agent");
  EXPECT_EQ(find(asked).value().status, ApprovalStatus::spent);
  EXPECT_EQ(find(asked).value().decided_by, "ann");
  EXPECT_THAT(problems(), IsEmpty());
}

TEST_F(ApprovalsTest, AnApprovedCallExpiresButAnAppliedChangeDoesNot) {
  const Approval call = ask("pay");
  const Approval change = ask("move", ApprovalKind::memory);
  settle(call, ApprovalStatus::approved);
  settle(change, ApprovalStatus::approved);
  now += rules.call_lifetime + rules.memory_lifetime;
  EXPECT_EQ(find(call).value().status, ApprovalStatus::expired);
  EXPECT_EQ(find(change).value().status, ApprovalStatus::approved);
}

TEST_F(ApprovalsTest, OneUserCannotFillTheQueue) {
  for (const char* identity : {"a", "b", "c"}) ask(identity);
  EXPECT_EQ(failure_of(try_ask({.user = ann}, "d")), ErrorKind::over_quota);
  EXPECT_TRUE(try_ask({.user = ann}, "a"));
  EXPECT_TRUE(try_ask({.user = bob}, "d"));
  now += rules.call_lifetime;
  EXPECT_TRUE(try_ask({.user = ann}, "d"));
}

TEST_F(ApprovalsTest, ListsByUserKindAndStatus) {
  ask("old");
  now += rules.call_lifetime;
  ask("change", ApprovalKind::memory);
  try_ask({.user = bob, .scope = "conv_1", .summary = "bob's"}, "pay").value();
  EXPECT_THAT(summaries({}), ElementsAre("bob's", "change", "old"));
  EXPECT_THAT(summaries({.user = ann, .status = ApprovalStatus::pending}), ElementsAre("change"));
  EXPECT_THAT(summaries({.kind = ApprovalKind::memory}), ElementsAre("change"));
  EXPECT_THAT(summaries({.scope = "conv_1"}), ElementsAre("bob's"));
  EXPECT_THAT(summaries({.status = ApprovalStatus::expired, .limit = 1}), ElementsAre("old"));
}

TEST_F(ApprovalsTest, ASecretIsKeptOnlyInTheEncryptedPayload) {
  const std::string card = "4532015112830366";
  const Question question{.user = ann,
                          .summary = "pay " + card,
                          .reason = card,
                          .details = json::Object().set("card", card).str(),
                          .payload = card};
  const Approval approval = find(try_ask(question, card).value()).value();
  EXPECT_EQ(approval.summary, "pay [payment card]");
  EXPECT_EQ(approval.payload, card);
  EXPECT_FALSE(is_on_disk(card));
}

TEST_F(ApprovalsTest, AnEditedRowIsNeverUsed) {
  for (const std::string_view edit :
       {"status = 'approved'", "expires_at = expires_at + 1", "owner = 'other'", "kind = 'memory'",
        "scope = 'other'", "match_key = 'other'",
        "body = CAST(replace(CAST(body AS TEXT), 'pending', 'expired') AS BLOB)"}) {
    const Approval asked = ask(edit);
    tamper(fmt::format("UPDATE approvals SET {} WHERE id = '{}'", edit, asked.id.str()));
    EXPECT_FALSE(find(asked)) << edit;
    EXPECT_THAT(problems(), ::testing::Contains("approval " + asked.id.str() + " was edited"));
    now += 2 * rules.call_lifetime;
  }
  ask("untouched");
  EXPECT_THAT(summaries({}), ElementsAre("untouched"));
}

TEST_F(ApprovalsTest, PuttingARowBackDoesNotUnspendIt) {
  const Approval asked = ask("pay");
  settle(asked, ApprovalStatus::approved);
  undo_behind_its_back("approvals", [&] { settle(asked, ApprovalStatus::spent); });
  EXPECT_FALSE(find(asked));
  EXPECT_THAT(problems(), one_problem("not in the state"));
}

TEST_F(ApprovalsTest, ADeletedRowIsFound) {
  ask("pay");
  tamper("DELETE FROM approvals");
  EXPECT_THAT(problems(), one_problem("was removed"));
}

}  // namespace
}  // namespace seamline::access
