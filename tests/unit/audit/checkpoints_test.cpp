#include "audit/checkpoints.h"

#include "test_log.h"

namespace seamline::audit {
namespace {

namespace fs = std::filesystem;
using ::testing::IsEmpty;

struct CheckpointsTest : ::testing::Test, TestLog {
  CheckpointsTest() { grow(3); }

  void grow(int entries) {
    append_for("ann", entries);
    log->checkpoints().flush();
  }

  void fill_past_compaction() const {
    const std::string lines = read_file(file).value();
    append_to_file(file, lines + std::string(std::size_t{1} << 20, ' '));
  }

  const fs::path file = store->checkpoint_file();
  const fs::path database = folder.path() / "seamline.db";
  const fs::path backup = folder.path() / "backup";
};

TEST_F(CheckpointsTest, ExposeACutTail) {
  EXPECT_THAT(verify().problems, IsEmpty());
  tamper("DELETE FROM audit_log WHERE seq > 1");
  EXPECT_THAT(verify().problems, one_problem("the log was cut"));
}

TEST_F(CheckpointsTest, ExposeARestoredBackupEvenAfterItHasGrown) {
  while_stopped([&] { fs::copy_file(database, backup); });
  grow(1);
  while_stopped([&] { fs::rename(backup, database); });
  EXPECT_THAT(verify().problems, one_problem("an older database was put back"));
  grow(5);
  EXPECT_THAT(verify().problems, one_problem("an older database was put back"));
}

TEST_F(CheckpointsTest, ExposeADeletedDatabase) {
  log.reset();
  store.reset();
  fs::remove(database);
  const auto reopened = store::Store::open(folder.path(), system_time);
  ASSERT_FALSE(reopened);
  EXPECT_THAT(reopened.error().message, ::testing::HasSubstr("the database is missing"));
}

TEST_F(CheckpointsTest, IgnoreAWriteThatWasRolledBack) {
  const auto failing = [&](store::Transaction& transaction) {
    log->append(transaction, {.user = UserName("ann")});
    throw std::domain_error("undone");
  };
  EXPECT_THROW(store->database().write(failing), std::domain_error);
  log->checkpoints().flush();
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(CheckpointsTest, ALineCutByACrashSpoilsNoOther) {
  grow(1);
  fs::resize_file(file, fs::file_size(file) - 20);
  grow(1);
  EXPECT_EQ(verify().checkpoints, 2U);
  EXPECT_THAT(verify().problems, IsEmpty());
}

TEST_F(CheckpointsTest, AnEditedLineIsFound) {
  std::string lines = read_file(file).value();
  replace_file(file, lines.replace(lines.find(" 3 "), 3, " 2 "));
  EXPECT_THAT(verify().problems, one_problem("line 2 of the checkpoint file was edited"));
}

TEST_F(CheckpointsTest, ARemovedFileStaysMissing) {
  fs::remove(file);
  while_stopped([] {});
  grow(1);
  EXPECT_THAT(verify().problems, one_problem("checkpoints"));
}

TEST_F(CheckpointsTest, CompactionKeepsTheNewestLine) {
  fill_past_compaction();
  grow(1);
  const auto lines = log->checkpoints().read().lines;
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_EQ(lines[0].head.seq, 4);
}

TEST_F(CheckpointsTest, CompactionKeepsEvidence) {
  tamper("DELETE FROM audit_log WHERE seq = 3");
  fill_past_compaction();
  grow(2);
  EXPECT_LT(fs::file_size(file), 1000U);
  EXPECT_THAT(verify().problems, one_problem("the log was cut"));
}

}  // namespace
}  // namespace seamline::audit
