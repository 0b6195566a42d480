#include "gateway/quotas.h"

#include <gmock/gmock.h>

namespace seamline::gateway {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

class QuotasTest : public ::testing::Test {
 protected:
  QuotasTest() { quotas_.set_limits({.requests_per_minute = 6, .history_bytes_per_day = 2400}); }

  int admitted_of(int requests, const UserName& user) {
    int admitted = 0;
    while (requests-- > 0) admitted += quotas_.admit_request(user, now_) ? 1 : 0;
    return admitted;
  }

  Quotas quotas_;
  Quotas::Clock::time_point now_ = Quotas::Clock::now();
  const UserName ann_{"ann"};
  const UserName bob_{"bob"};
};

TEST_F(QuotasTest, AMinutesRequestsMayComeAtOnceAndThenRefillEvenly) {
  EXPECT_EQ(admitted_of(50, ann_), 6);
  EXPECT_THAT(quotas_.admit_request(ann_, now_).error().message, HasSubstr("in 10 s"));
  EXPECT_EQ(admitted_of(50, bob_), 6);
  now_ += 20s;
  EXPECT_EQ(admitted_of(50, ann_), 2);
  now_ += 24h;
  EXPECT_EQ(admitted_of(50, ann_), 6);
}

TEST_F(QuotasTest, HistoryThatOverdrawsIsPaidBackFirst) {
  quotas_.charge_history(ann_, 2300, now_);
  EXPECT_TRUE(quotas_.admit_history(ann_, now_));
  quotas_.charge_history(ann_, 300, now_);
  EXPECT_EQ(quotas_.admit_history(ann_, now_ + 119min).error().code, "history_quota");
  EXPECT_TRUE(quotas_.admit_history(bob_, now_));
  EXPECT_TRUE(quotas_.admit_history(ann_, now_ + 121min));
}

TEST_F(QuotasTest, AHugeChargeDoesNotWrapAround) {
  for (int i = 0; i < 1000; ++i) quotas_.charge_history(ann_, std::size_t{1} << 60, now_);
  EXPECT_FALSE(quotas_.admit_history(ann_, now_));
}

TEST_F(QuotasTest, OnlyALimitThatChangesStartsAfresh) {
  admitted_of(6, ann_);
  quotas_.charge_history(ann_, 5000, now_);
  quotas_.set_limits({.requests_per_minute = 6, .history_bytes_per_day = 9000});
  EXPECT_EQ(admitted_of(1, ann_), 0);
  EXPECT_TRUE(quotas_.admit_history(ann_, now_));
  quotas_.set_limits({});
  EXPECT_EQ(admitted_of(1000, ann_), 1000);
}

TEST_F(QuotasTest, IdleUsersTakeNoMemory) {
  admitted_of(1, ann_);
  quotas_.charge_history(bob_, 100, now_);
  EXPECT_EQ(quotas_.forget_idle(now_ + 1min), 1U);
  EXPECT_EQ(quotas_.forget_idle(now_ + 2h), 0U);
}

}  // namespace
}  // namespace seamline::gateway
