#include "store/store.h"

#include <gmock/gmock.h>

#include "store/migrations.h"
#include "support/test_store.h"

namespace seamline::store {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

std::string refusal_to_open(const fs::path& folder) {
  const auto store = Store::open(folder);
  return store ? "opened" : store.error().message;
}

TEST(Store, ANewFolderAndItsFilesArePrivate) {
  for (const std::string_view name : {"data", "deep/data/"}) {
    const testing::TempFolder parent;
    const fs::path folder = parent.path() / name;
    EXPECT_FALSE(Store::exists(folder));
    const auto store = Store::open(folder).value();
    EXPECT_TRUE(Store::exists(folder));
    EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
    for (const auto& file : fs::directory_iterator(folder)) {
      EXPECT_EQ(file.status().permissions(), fs::perms::owner_read | fs::perms::owner_write)
          << file;
    }
  }
}

TEST(Store, IsInWalModeAtTheNewestFormat) {
  const testing::TestStore test;
  test.store->database().read([](Reader& reader) {
    EXPECT_EQ(reader.integer("PRAGMA user_version", {}),
              static_cast<std::int64_t>(newest_format()));
    EXPECT_EQ(reader.integer("SELECT journal_mode = 'wal' FROM pragma_journal_mode", {}), 1);
  });
  EXPECT_EQ(test.store->database().check_integrity(), "");
}

TEST(Store, RefusesAFormatFromTheFuture) {
  const testing::TestStore test;
  test.tamper("PRAGMA user_version = 999");
  EXPECT_THAT(refusal_to_open(test.folder.path()), HasSubstr("upgrade Seamline"));
}

TEST(Store, NeverMakesNewKeysForAnOldDatabase) {
  const testing::TestStore test;
  fs::remove(test.folder.path() / "keys");
  EXPECT_THAT(refusal_to_open(test.folder.path()), HasSubstr("keys is missing"));
  EXPECT_FALSE(fs::exists(test.folder.path() / "keys"));
}

TEST(Store, LeavesAFileThatIsNoDatabaseAlone) {
  testing::TestStore test;
  test.store.reset();
  const std::string text(200, 'x');
  replace_file(test.folder.path() / "seamline.db", text);
  EXPECT_THAT(refusal_to_open(test.folder.path()), HasSubstr("not a database"));
  EXPECT_EQ(read_file(test.folder.path() / "seamline.db").value(), text);
}

TEST(Store, NamesAFolderThatIsAFile) {
  const testing::TempFolder parent;
  replace_file(parent.path() / "data", "");
  EXPECT_THAT(refusal_to_open(parent.path() / "data"), HasSubstr("cannot open the data folder"));
}

}  // namespace
}  // namespace seamline::store
