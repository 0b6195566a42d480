#include "transfer/staging.h"

#include <future>

#include "support/test_core.h"

namespace seamline::transfer {
namespace {

struct Staging : TestCore {
  void stage_write(store::Transaction& staged, std::string key) const {
    core->memories()
        .submit(staged, memory::Writer::of(kAnn).value(),
                {.user = kAnn.user,
                 .name_space = "user_preference",
                 .key = std::move(key),
                 .value = {"staged"},
                 .reason = "because"})
        .value();
  }
  // It would never end if the staged work held the write lock.
  static void meanwhile(const std::function<void()>& work) {
    std::async(std::launch::async, work).get();
  }
};

TEST_F(Staging, LetsOthersWriteAndTheUsersOwnLogGrow) {
  write(kAnn, "city", "Oslo");
  int runs = 0;
  ASSERT_TRUE(
      stage_memories(core->store(), core->log(), kAnn.user, {}, [&](store::Transaction& staged) {
        stage_write(staged, "first");
        meanwhile([&] {
          write(kBob, "city", "Lima");
          core->tokens().create({access::Role::user, kAnn.user}, kAdmin).value();
          EXPECT_THAT(values(), ElementsAre("city=Oslo"));
        });
        stage_write(staged, "second");
        return ++runs > 0;
      }));
  EXPECT_EQ(runs, 1);
  EXPECT_THAT(values(), ElementsAre("city=Oslo", "first=staged", "second=staged"));
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(Staging, BeginsAgainIfTheMemoriesHaveChanged) {
  int runs = 0;
  ASSERT_TRUE(
      stage_memories(core->store(), core->log(), kAnn.user, {}, [&](store::Transaction& staged) {
        stage_write(staged, "first");
        if (runs++ == 0) meanwhile([&] { write(kAnn, "city", "Oslo"); });
        return true;
      }));
  EXPECT_THAT(values(), ElementsAre("city=Oslo", "first=staged"));
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(Staging, OverwritesNoDecisionThatWasMadeMeanwhile) {
  write(kAnn, "city", "Oslo");
  const memory::Outcome held = write(kAgent, "city", "Lima");
  int runs = 0;
  ASSERT_TRUE(
      stage_memories(core->store(), core->log(), kAnn.user, {}, [&](store::Transaction& staged) {
        stage_write(staged, "city");
        if (runs++ == 0) meanwhile([&] { decide(kAnn, held, false); });
        return true;
      }));
  const auto approval =
      read([&](store::Reader& reader) { return core->approvals().find(reader, held.approval); });
  EXPECT_EQ(approval.value().status, access::ApprovalStatus::rejected);
}

TEST_F(Staging, StopsOnceAbandonedAndStoresNothing) {
  std::stop_source client;
  const auto done = stage_memories(core->store(), core->log(), kAnn.user, client.get_token(),
                                   [&](store::Transaction& staged) {
                                     stage_write(staged, "first");
                                     client.request_stop();
                                     stage_write(staged, "second");
                                     ADD_FAILURE() << "the work went on";
                                     return true;
                                   });
  EXPECT_EQ(done.error().code, "abandoned");
  EXPECT_THAT(values(), IsEmpty());
}

}  // namespace
}  // namespace seamline::transfer
