#include "audit/outbox.h"

#include "test_log.h"

namespace seamline::audit {
namespace {

using namespace std::chrono_literals;

struct OutboxTest : ::testing::Test, TestLog {
  Outbox outbox{*store};

  void hold() { append({.user = UserName("ann"), .action = "approval.ask", .subject = "apr_1"}); }
};

TEST_F(OutboxTest, HasHoldsAndDecisionsInOrderAndNothingElse) {
  hold();
  append_for("ann", 1);
  append({.user = UserName("ann"), .action = "approval.decide", .outcome = "approved"});
  EXPECT_EQ(outbox.take().value().type, "approval.held");
  EXPECT_EQ(outbox.take().value().type, "approval.decided");
  EXPECT_FALSE(outbox.take());
}

TEST_F(OutboxTest, AMessageComesBackUntilItIsRemoved) {
  hold();
  const Message first = outbox.take().value();
  now += 4s;
  EXPECT_FALSE(outbox.take());
  now += 1s;
  const Message second = outbox.take().value();
  EXPECT_EQ(second.id + second.json, first.id + first.json);
  store->database().write(
      [&](store::Transaction& transaction) { outbox.remove(transaction, second); });
  now += 48h;
  EXPECT_FALSE(outbox.take());
}

TEST_F(OutboxTest, TheEighthAttemptIsTheLast) {
  hold();
  int attempts = 1;
  for (; !outbox.take().value().is_last_attempt; ++attempts) now += 24h;
  EXPECT_EQ(attempts, 8);
}

TEST_F(OutboxTest, AnEditedMessageIsNeverSent) {
  hold();
  tamper("UPDATE outbox SET id = 'msg_other'");
  EXPECT_FALSE(outbox.take());
}

TEST_F(OutboxTest, IsEmptiedWhenThereIsNoWebhook) {
  hold();
  outbox.discard_due();
  EXPECT_FALSE(outbox.take());
}

}  // namespace
}  // namespace seamline::audit
