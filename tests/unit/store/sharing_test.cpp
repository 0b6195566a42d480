#include <gmock/gmock.h>

#include <future>

#include "base/text.h"
#include "store/layout.h"
#include "store/queries.h"
#include "store/user_keys.h"
#include "store/wal_lock.h"
#include "support/test_store.h"

namespace seamline::store {
namespace {

struct Sharing : ::testing::Test, testing::TestStore {
  Database& database() const { return store->database(); }
  std::int64_t jobs() const {
    return database().read(
        [](Reader& reader) { return reader.integer("SELECT count(*) FROM job_runs", {}); });
  }
};

TEST_F(Sharing, NoWriteBeginsWhileAnotherProcessMayBeCheckpointing) {
  const WalLock other(folder.path() / kSqliteFile);
  other.lock();
  auto write =
      std::async(std::launch::async, [&] { tamper("INSERT INTO job_runs VALUES ('a', 1)"); });
  EXPECT_EQ(write.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  other.unlock();
  write.get();
  EXPECT_EQ(jobs(), 1);
}

TEST_F(Sharing, ASharedViewLastsUntilItsThreadWrites) {
  const Database::SharedView view(database());
  EXPECT_EQ(jobs(), 0);
  std::async(std::launch::async, [&] { tamper("INSERT INTO job_runs VALUES ('a', 1)"); }).get();
  EXPECT_EQ(jobs(), 0);
  tamper("INSERT INTO job_runs VALUES ('b', 1)");
  EXPECT_EQ(jobs(), 2);
}

TEST_F(Sharing, PurgingKeysLeavesNoCopyOfADeletedOne) {
  constexpr int kUsers = 600;
  std::vector<std::string> wrapped;
  database().write([&](Transaction& transaction) {
    for (int user = 0; user < kUsers; ++user) {
      const std::string id = store->user_keys().add_key(transaction, Owner(std::to_string(user)));
      wrapped.push_back(queries::wrapped_user_key(transaction, id));
    }
  });
  // Pages that empty are merged, which moves the other rows.
  tamper("DELETE FROM user_keys WHERE position % 3 <> 0");
  tamper("DELETE FROM user_keys WHERE position % 30 <> 0");
  ASSERT_TRUE(database().purge_keys());
  const std::string file = read_file(folder.path() / kSqliteFile).value();
  EXPECT_EQ(std::ranges::count_if(
                wrapped, [&](const std::string& key) { return text::contains(file, key); }),
            kUsers / 30);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "seamline.db-wal"));
}

}  // namespace
}  // namespace seamline::store
