#include "test_log.h"

namespace seamline::audit {
namespace {

using namespace std::chrono_literals;

struct Searching : ::testing::Test, TestLog {
  const Time start = now;

  void SetUp() override {
    append({.user = UserName("ann"),
            .action = "memory.write",
            .outcome = "applied",
            .reason = "搬家了",
            .details = json::Object().set("new_value", json::Raw{R"({"city":"Malm\u00f6"})"})});
    now += 1h;
    append({.user = UserName("bob"), .action = "memory.delete", .outcome = "blocked"});
    now += 1h;
    append({.user = UserName("ann"), .action = "memory", .outcome = "applied"});
  }

  std::string positions(const Query& query) const {
    std::string found;
    for (const Record& record : list(query)) found += std::to_string(record.entry.position);
    return found;
  }
};

TEST_F(Searching, ByActionOrItsStart) {
  EXPECT_EQ(positions({.action = "memory"}), "3");
  EXPECT_EQ(positions({.action = "memory."}), "21");
  EXPECT_EQ(positions({.action = "memory.", .outcome = "applied"}), "1");
  EXPECT_EQ(positions({.action = "memory_write"}), "");
}

TEST_F(Searching, ByTime) {
  EXPECT_EQ(positions({.since = start + 1h}), "32");
  EXPECT_EQ(positions({.until = start + 1h}), "1");
}

TEST_F(Searching, ForEveryWordInAnyCaseOrEscaping) {
  EXPECT_EQ(positions({.text = "MALMÖ  搬家"}), "1");
  EXPECT_EQ(positions({.text = "malmö blocked"}), "");
  EXPECT_EQ(positions({.text = "new_value"}), "");
  EXPECT_EQ(positions({.user = UserName("bob"), .text = "malmö"}), "");
}

TEST_F(Searching, ASubjectOfSeveralChainsIsPagedInOrder) {
  append({.user = UserName("ann"), .subject = "rvk_1", .reason = "wanted"});
  append({.user = UserName("eve"), .subject = "rvk_1"});
  EXPECT_EQ(positions({.subject = "rvk_1"}), "54");
  EXPECT_EQ(positions({.subject = "rvk_1", .limit = 1, .text = "wanted"}), "4");
}

TEST_F(Searching, GoesOnPastPagesThatHoldNoMatch) {
  store->database().write([&](store::Transaction& transaction) {
    for (int count = 0; count < 1100; ++count) log->append(transaction, {.user = UserName("ann")});
  });
  EXPECT_EQ(positions({.limit = 1, .text = "malmö"}), "1");
  EXPECT_EQ(positions({.user = UserName("ann"), .limit = 1, .text = "malmö"}), "1");
}

}  // namespace
}  // namespace seamline::audit
