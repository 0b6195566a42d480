#include "store/encryption.h"

#include <thread>

#include "base/files.h"
#include "either_store.h"
#include "store/layout.h"
#include "store/schema.h"
#include "store/user_keys.h"

namespace seamline::store {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

struct EncryptionTest : OnEitherDatabase {
  void start_encrypting() const {
    database().write([&](Transaction& write) { store->user_keys().start_encrypting_all(write); });
  }
  void reopen() { store = Store::open(folder.path()).value(); }

  const Owner ann{"ann"};
  const Owner bob{"bob"};
};
RUN_ON_BOTH_DATABASES(EncryptionTest);

TEST(Schema, EveryTableCanBeCopiedAndEncrypted) {
  ASSERT_FALSE(tables().empty());
  for (const Table& table : tables()) {
    EXPECT_FALSE(table.primary_key.empty()) << table.name;
    for (const Column& column : table.columns) {
      if (!column.is_encoded()) continue;
      EXPECT_TRUE(table.has("owner") && column.type == Column::Type::blob) << table.name;
    }
  }
}

TEST_P(EncryptionTest, CoversOldRowsAndWhatAnotherProcessWritesLater) {
  for (int number = 0; number < 120; ++number) put(ann, std::to_string(number), "old text");
  ASSERT_THAT(body("119"), HasSubstr("old text"));
  EXPECT_EQ(encrypt_everything(*Store::open(folder.path()).value()), 120U);
  put(bob, "new", "new text");
  EXPECT_THAT(body("119") + body("new"), Not(HasSubstr("text")));
  EXPECT_EQ(get("119"), "old text");
  EXPECT_EQ(get("new"), "new text");
  EXPECT_EQ(count("user_keys"), 2);
}

TEST_P(EncryptionTest, WithoutTheirKeyAUsersRowsAreLostAndNewOnesAreNot) {
  start_encrypting();
  put(ann, "before", "text");
  put(bob, "other", "text");
  run("DELETE FROM user_keys WHERE owner = 'ann'");
  put(ann, "after", "text");
  EXPECT_TRUE(database().purge());
  reopen();
  EXPECT_EQ(get("before"), std::nullopt);
  EXPECT_EQ(get("after"), "text");
  EXPECT_EQ(get("other"), "text");
}

TEST_P(EncryptionTest, AKeyFromAFailedWriteIsNotUsedAgain) {
  start_encrypting();
  const auto failing = [&](Transaction&) {
    store->codec().encode(ann, "text", Secrecy::plain);
    throw std::domain_error("undone");
  };
  EXPECT_THROW(database().write(failing), std::domain_error);
  put(ann, "row", "text");
  reopen();
  EXPECT_EQ(get("row"), "text");
}

TEST_P(EncryptionTest, AKeyCannotBeGivenToAnotherUser) {
  start_encrypting();
  put(ann, "first", "text");
  run("UPDATE user_keys SET owner = 'bob'");
  put(bob, "second", "text");
  EXPECT_NE(UserKeys::key_id(body("first").substr(1)), UserKeys::key_id(body("second").substr(1)));
  EXPECT_EQ(get("second"), "text");
}

TEST_P(EncryptionTest, CannotBeTurnedOffInTheDatabase) {
  start_encrypting();
  reopen();
  run("UPDATE store_settings SET value = 'off'");
  put(ann, "row", "text");
  EXPECT_THAT(body("row"), Not(HasSubstr("text")));
  EXPECT_FALSE(Store::open(folder.path()));
}

TEST_P(EncryptionTest, AfterARotationTheOldKeyFileOpensNothing) {
  start_encrypting();
  put(ann, "row", "text");
  const std::string old_keys = read_file(folder.path() / kKeyFile).value();
  store->keys().rotate().value();
  adopt_key_in_use(*store);
  reopen();
  EXPECT_EQ(get("row"), "text");

  replace_file(folder.path() / kKeyFile, old_keys);
  EXPECT_THAT(Store::open(folder.path()).error().message, HasSubstr("lacks the newest key"));
  const auto keys = Keyring::open(folder.path() / kKeyFile).value();
  EXPECT_FALSE(UserKeys(database(), *keys).decrypt(ann, body("row").substr(1)));
}

TEST_P(EncryptionTest, RenewingKeysBesideAWriterLosesNothing) {
  start_encrypting();
  put(ann, "old", "text");
  const std::string old_body = body("old");
  int written = 0;
  {
    const std::jthread writer([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) put(ann, std::to_string(written++), "text");
    });
    for (int round = 0; round < 3; ++round) EXPECT_GE(renew_user_keys(*store), 1U);
  }
  reopen();
  EXPECT_EQ(count("user_keys"), 1);
  EXPECT_EQ(store->codec().decode(ann, old_body), std::nullopt);
  EXPECT_EQ(get("old"), "text");
  for (int number = 0; number < written; ++number) EXPECT_EQ(get(std::to_string(number)), "text");
}

TEST(Purge, LeavesNoDeletedTextInSqlitesFiles) {
  const PlacedStore test(Engine::sqlite);
  // Rows that come in no order move between pages, and leave copies behind.
  test.database().write([](Transaction& transaction) {
    for (int number = 0; number < 4000; ++number) {
      const std::string_view owner = number % 2 == 0 ? "forgotten" : "remembered";
      transaction.execute("INSERT INTO conversation_marks VALUES ($1, $2, $3)",
                          {std::to_string(number * 7919 % 4001), random_id("mark"), owner});
    }
  });
  test.run("DELETE FROM conversation_marks WHERE conversation = 'forgotten'");
  ASSERT_TRUE(test.database().purge());
  std::string bytes;
  for (const auto& file : std::filesystem::directory_iterator(test.folder.path())) {
    bytes += read_file(file).value();
  }
  EXPECT_EQ(bytes.find("forgotten"), std::string::npos);
  EXPECT_NE(bytes.find("remembered"), std::string::npos);
}

}  // namespace
}  // namespace seamline::store
