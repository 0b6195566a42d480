#include "store/database.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <latch>
#include <thread>

#include "support/test_store.h"

namespace seamline::store {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

void insert(Transaction& transaction, std::int64_t number) {
  transaction.execute("INSERT INTO numbers VALUES ($1)", {number});
}

// Loses or repeats a number unless each write sees all those before it.
void insert_next(Database& database) {
  database.write([](Transaction& transaction) {
    insert(transaction, transaction.integer("SELECT max(n) FROM numbers", {}) + 1);
  });
}

struct DatabaseTest : ::testing::Test, testing::TestStore {
  DatabaseTest() { tamper("CREATE TABLE numbers (n INTEGER PRIMARY KEY)"); }

  Database& database() const { return store->database(); }

  std::vector<std::int64_t> numbers() const {
    std::vector<std::int64_t> all;
    database().read([&](Reader& reader) {
      reader.query("SELECT n FROM numbers ORDER BY n", {},
                   [&](const Row& row) { all.push_back(row.integer(0)); });
    });
    return all;
  }

  // Runs `work` in two processes at once, and returns how each ended.
  std::vector<int> in_two_processes(const std::function<void(Database&)>& work) {
    store.reset();  // SQLite's connections must not cross a fork.
    std::vector<pid_t> children;
    while (children.size() < 2) {
      if (children.emplace_back(::fork()) != 0) continue;
      [&]() noexcept { work(Store::open(folder.path()).value()->database()); }();
      ::_exit(0);
    }
    std::vector<int> statuses;
    for (const pid_t child : children) ::waitpid(child, &statuses.emplace_back(-1), 0);
    store = Store::open(folder.path()).value();
    return statuses;
  }
};

TEST_F(DatabaseTest, ParametersGoByTheirNumbersAndStayData) {
  const std::string bytes("'; --\0$1", 8);
  database().read([&](Reader& reader) {
    std::vector<std::string> columns;
    reader.query("SELECT $2, $1, typeof($3)", {bytes, Blob{"\xff"}, std::string_view()},
                 [&](const Row& row) {
                   for (const int column : {0, 1, 2}) columns.emplace_back(row.bytes(column));
                 });
    EXPECT_THAT(columns, ElementsAre("\xff", bytes, "text"));
    EXPECT_THROW(reader.integer("SELECT $1, $2", {1}), std::logic_error);
  });
}

TEST_F(DatabaseTest, AStatementCanRunInsideItself) {
  tamper("INSERT INTO numbers VALUES (1), (2)");
  int pairs = 0;
  database().read([&](Reader& reader) {
    constexpr std::string_view kSql = "SELECT n FROM numbers";
    reader.query(kSql, {},
                 [&](const Row&) { reader.query(kSql, {}, [&](const Row&) { ++pairs; }); });
  });
  EXPECT_EQ(pairs, 4);
}

TEST_F(DatabaseTest, AReadSeesOneMoment) {
  database().read([&](Reader& reader) {
    EXPECT_EQ(reader.integer("SELECT count(*) FROM numbers", {}), 0);
    insert_next(database());
    EXPECT_EQ(reader.integer("SELECT count(*) FROM numbers", {}), 0);
  });
  EXPECT_THAT(numbers(), ElementsAre(1));
}

TEST_F(DatabaseTest, AWriteThatThrowsLeavesNothing) {
  bool announced = false;
  const auto twice = [&](Transaction& transaction) {
    transaction.after_commit([&] { announced = true; });
    insert(transaction, 7);
    insert(transaction, 7);
  };
  EXPECT_THROW(database().write(twice), std::runtime_error);
  EXPECT_THAT(numbers(), IsEmpty());
  insert_next(database());
  EXPECT_FALSE(announced);
}

TEST_F(DatabaseTest, AFailedCommitIsReported) {
  tamper("CREATE TABLE children (parent REFERENCES numbers DEFERRABLE INITIALLY DEFERRED)");
  database().write([](Transaction& transaction) {
    // Foreign keys can only be turned on between transactions.
    for (const auto* sql : {"COMMIT", "PRAGMA foreign_keys = ON", "BEGIN"}) {
      transaction.execute(sql, {});
    }
  });
  EXPECT_THROW(tamper("INSERT INTO children VALUES (1)"), std::runtime_error);
  insert_next(database());
  EXPECT_THAT(numbers(), ElementsAre(1));
}

TEST_F(DatabaseTest, OneFailingWriteDoesNotSinkThoseCommittedWithIt) {
  std::atomic<int> runs = 0;
  std::atomic<int> announced = 0;
  std::atomic<int> failed = 0;
  const auto write = [&](std::int64_t number) {
    try {
      database().write([&](Transaction& transaction) {
        ++runs;
        insert(transaction, number);
        transaction.after_commit([&] { ++announced; });
        if (number % 4 == 3) throw std::domain_error("this one fails");
      });
    } catch (const std::domain_error&) {
      ++failed;
    }
  };
  // Writers queue up behind a first write. A repeated run shows that a failure was in their batch.
  int started = 0;
  while (runs == started && started < 4000) {
    std::latch ready(8);
    std::vector<std::jthread> writers;
    database().write([&](Transaction&) {
      while (writers.size() < 8) {
        writers.emplace_back([&, number = started++] {
          ready.count_down();
          write(number);
        });
      }
      ready.wait();
    });
  }
  EXPECT_GT(runs, started);
  EXPECT_EQ(failed, started / 4);
  EXPECT_EQ(announced, started - failed);
  EXPECT_EQ(std::ssize(numbers()), started - failed);
  for (const std::int64_t number : numbers()) EXPECT_NE(number % 4, 3);
}

TEST_F(DatabaseTest, TwoProcessesLoseNoWrite) {
  const auto statuses = in_two_processes([](Database& own) {
    for (int count = 0; count < 100; ++count) insert_next(own);
  });
  EXPECT_THAT(statuses, ElementsAre(0, 0));
  EXPECT_EQ(numbers().size(), 200U);
}

TEST_F(DatabaseTest, AKillKeepsWhatWasAcknowledgedAndNothingElse) {
  const auto statuses = in_two_processes([](Database& own) {
    insert_next(own);
    own.write([](Transaction& transaction) {
      insert(transaction, 99);
      std::raise(SIGKILL);
    });
  });
  EXPECT_THAT(statuses, ElementsAre(SIGKILL, SIGKILL));
  EXPECT_THAT(numbers(), ElementsAre(1, 2));
}

}  // namespace
}  // namespace seamline::store
