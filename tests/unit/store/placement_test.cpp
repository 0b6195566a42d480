#include "store/placement.h"

#include <fmt/core.h>

#include <thread>

#include "base/files.h"
#include "either_store.h"
#include "store/backup.h"
#include "store/layout.h"
#include "store/schema.h"

namespace seamline::store {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::Not;

Result<> accept(const fs::path& /*copy*/) {
  return {};
}

template <typename T>
std::string refusal(const Result<T>& result) {
  return result ? "no refusal" : result.error().message;
}

// One row, with awkward values, in each table that a new store leaves empty.
void fill_every_table(const PlacedStore& test) {
  static const std::string kBytes("\0\xff\\x", 4);
  for (const Table& table : tables()) {
    if (test.count(table.name) > 0) continue;
    std::string places;
    std::vector<Parameter> values;
    for (const Column& column : table.columns) {
      values.push_back(column.type == Column::Type::integer ? Parameter(std::int64_t{1} << 40)
                       : column.type == Column::Type::blob  ? Parameter(Blob{kBytes})
                                                            : Parameter(std::string_view("'好'")));
      places += fmt::format("{}${}", places.empty() ? "" : ", ", values.size());
    }
    test.database().write([&](Transaction& transaction) {
      transaction.execute(fmt::format("INSERT INTO {} VALUES ({})", table.name, places), values);
    });
  }
}

std::string dump(const Store& store) {
  std::string all;
  store.database().read([&](Reader& reader) {
    for (const Table& table : tables()) {
      reader.query("SELECT * FROM " + table.name, {}, [&](const Row& row) {
        for (int index = 0; const Column& column : table.columns) {
          all += column.type == Column::Type::integer ? std::to_string(row.integer(index))
                                                      : std::string(row.bytes(index));
          all += fmt::format(" in {} {}\n", table.name, index++);
        }
      });
    }
  });
  return all;
}

TEST(Placement, ASecondNodeJoinsOnlyWithTheFirstsKeys) {
  const PlacedStore first(Engine::postgres);
  const PlacedStore stranger(Engine::sqlite);
  const testing::TempFolder second;
  EXPECT_THAT(refusal(place(second.path(), {first.url})), HasSubstr("keys is missing"));
  EXPECT_THAT(refusal(place(second.path(), {first.url, stranger.folder.path() / kKeyFile})),
              HasSubstr("does not fit"));
  EXPECT_TRUE(fs::is_empty(second.path()));
  EXPECT_TRUE(place(second.path(), {first.url, first.folder.path() / kKeyFile}));
  EXPECT_EQ(Store::open(second.path()).value()->keys().sign("x"), first.store->keys().sign("x"));
}

TEST(Placement, OfNodesThatStartAtOnceWithoutKeysOneMakesTheStore) {
  const std::string url = new_postgres_url();
  const std::array<testing::TempFolder, 4> folders;
  std::atomic<int> placed = 0;
  {
    std::vector<std::jthread> nodes;
    for (const auto& folder : folders) {
      nodes.emplace_back(
          [&] { placed += static_cast<int>(place(folder.path(), {url}).has_value()); });
    }
  }
  EXPECT_EQ(placed, 1);
}

TEST(Placement, AUsedFolderKeepsItsUrlWhenGivenAnEmptyDatabase) {
  const PlacedStore test(Engine::postgres);
  append_to_file(test.store->checkpoint_file(), "\nused");
  EXPECT_THAT(refusal(place(test.folder.path(), {new_postgres_url()})), HasSubstr("empty"));
  EXPECT_EQ(read_file(test.folder.path() / kUrlFile).value(), test.url + '\n');
}

TEST(Placement, NoMessageRepeatsAPassword) {
  std::string wrong = new_postgres_url();
  wrong.insert(wrong.find('@'), "hunter2");
  for (const std::string& url : std::vector<std::string>{
           wrong, "postgresql://ann:hunter2%zz@127.0.0.1/db",
           "postgresql://ann:x@hunter2@127.0.0.1/db", "mysql://ann:hunter2@127.0.0.1/db"}) {
    const testing::TempFolder folder;
    const auto placed = place(folder.path(), {url});
    ASSERT_FALSE(placed);
    EXPECT_THAT(placed.error().message, Not(HasSubstr("hunter2")));
  }
}

TEST(Placement, ReadsAUrlThatAWindowsEditorSaved) {
  const PlacedStore test(Engine::postgres);
  replace_file(test.folder.path() / kUrlFile, "\xEF\xBB\xBF" + test.url + " \r\n");
  EXPECT_TRUE(Store::open(test.folder.path()));
}

TEST(Placement, RefusesAPostgresFormatFromTheFuture) {
  const PlacedStore test(Engine::postgres);
  test.run("INSERT INTO store_format VALUES (999)");
  EXPECT_THAT(refusal(Store::open(test.folder.path())), HasSubstr("upgrade Seamline"));
}

TEST(Migration, MovesEveryTableAndGoesOnNumbering) {
  PlacedStore test(Engine::sqlite);
  fill_every_table(test);
  const std::string before = dump(*test.store);
  const std::string url = new_postgres_url();
  EXPECT_THAT(refusal(place(test.folder.path(), {url})), HasSubstr("seamline migrate"));
  EXPECT_THAT(refusal(move_to_postgres(test.folder.path(), url)), HasSubstr("stop it first"));
  test.store.reset();
  EXPECT_EQ(move_to_postgres(test.folder.path(), url).value(), tables().size());

  test.store = Store::open(test.folder.path()).value();
  EXPECT_TRUE(test.database().is_remote());
  EXPECT_EQ(dump(*test.store), before);
  test.store->codec().encode(Owner("ann"), "text", Secrecy::encrypted);
  EXPECT_EQ(test.count("user_keys WHERE position >= 1099511627776"), 2);
}

TEST(Migration, LeavesBothStoresAloneIfTheTargetIsInUse) {
  PlacedStore test(Engine::sqlite);
  const PlacedStore other(Engine::postgres);
  test.put(Owner("ann"), "row", "text");
  test.store.reset();
  EXPECT_THAT(refusal(move_to_postgres(test.folder.path(), other.url)), HasSubstr("already holds"));
  test.store = Store::open(test.folder.path()).value();
  EXPECT_EQ(test.get("row"), "text");
  EXPECT_EQ(other.count("tokens"), 0);
}

struct BackupTest : OnEitherDatabase {
  testing::TempFolder backup;
  testing::TempFolder restored;
};
RUN_ON_BOTH_DATABASES(BackupTest);

TEST_P(BackupTest, EveryTableComesBackOnEitherDatabase) {
  fill_every_table(*this);
  EXPECT_EQ(back_up(*store, backup.path(), BackupKeys::included, accept).value(), tables().size());
  for (const std::string& target : {std::string(), new_postgres_url()}) {
    const testing::TempFolder copy;
    ASSERT_EQ(refusal(restore(backup.path(), copy.path(), {target}, accept)), "no refusal");
    EXPECT_EQ(dump(*Store::open(copy.path()).value()), dump(*store));
  }
}

TEST_P(BackupTest, KeysCanBeKeptApart) {
  ASSERT_TRUE(back_up(*store, backup.path(), BackupKeys::left_out, accept));
  EXPECT_FALSE(fs::exists(fs::symlink_status(backup.path() / kKeyFile)));
  EXPECT_THAT(refusal(restore(backup.path(), restored.path(), {}, accept)), HasSubstr("--keys"));
  EXPECT_TRUE(restore(backup.path(), restored.path(), {.keys = folder.path() / kKeyFile}, accept));
  EXPECT_TRUE(Store::open(restored.path()));
}

TEST_P(BackupTest, OverwritesNothingAndLeavesNothingOfARejectedCopy) {
  const auto reject = [](const fs::path&) -> Result<> { return fail(ErrorKind::conflict, "no"); };
  EXPECT_FALSE(back_up(*store, backup.path(), BackupKeys::included, reject));
  ASSERT_TRUE(back_up(*store, backup.path(), BackupKeys::included, accept));
  EXPECT_THAT(refusal(back_up(*store, backup.path(), BackupKeys::included, accept)),
              HasSubstr("not empty"));
  EXPECT_THAT(refusal(restore(backup.path(), folder.path(), {}, accept)), HasSubstr("not empty"));
  EXPECT_FALSE(restore(backup.path(), restored.path(), {}, reject));
  EXPECT_TRUE(fs::is_empty(restored.path()));
}

}  // namespace
}  // namespace seamline::store
