#include "store/database.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <latch>
#include <numeric>
#include <thread>

#include "either_store.h"
#include "store/postgres_connection.h"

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
    const std::int64_t last = transaction.integer("SELECT max(n) FROM numbers", {});
    // Naming the owner this late must still protect the read.
    transaction.execute("INSERT INTO numbers SELECT $1 WHERE $2 <> ''", {last + 1, Owner("ann")});
  });
}

struct Numbers : PlacedStore {
  explicit Numbers(Engine engine) : PlacedStore(engine) {
    run("CREATE TABLE numbers (n BIGINT PRIMARY KEY)");
  }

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
    store.reset();  // Connections must not cross a fork.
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

struct DatabaseTest : ::testing::TestWithParam<Engine>, Numbers {
  DatabaseTest() : Numbers(GetParam()) {}
};
RUN_ON_BOTH_DATABASES(DatabaseTest);

struct SqliteTest : ::testing::Test, Numbers {
  SqliteTest() : Numbers(Engine::sqlite) {}
};

struct PostgresTest : ::testing::Test, Numbers {
  PostgresTest() : Numbers(Engine::postgres) {}
};

TEST_P(DatabaseTest, ParametersGoByTheirNumbersAndStayData) {
  const std::string bytes("\xff'; --\0$1", 9);
  std::vector<std::string> columns;
  database().read([&](Reader& reader) {
    reader.query("SELECT $2, $1, COALESCE($3, 'null')",
                 {std::string_view("'; 好 $2"), Blob{bytes}, std::string_view()},
                 [&](const Row& row) {
                   for (const int column : {0, 1, 2}) columns.emplace_back(row.bytes(column));
                 });
  });
  EXPECT_THAT(columns, ElementsAre(bytes, "'; 好 $2", ""));
  EXPECT_ANY_THROW(database().read([](Reader& reader) { reader.integer("SELECT $1, $2", {1}); }));
}

TEST_P(DatabaseTest, NumbersComeBackAsTheyWent) {
  database().read([](Reader& reader) {
    for (const std::int64_t number :
         {INT64_MIN + 1, -10'000L, -1L, 0L, 255L, 100'000'000L, INT64_MAX}) {
      EXPECT_EQ(reader.integer("SELECT $1", {number}), number);
      EXPECT_EQ(reader.integer("SELECT sum($1)", {number}), number);
    }
    EXPECT_EQ(reader.integer("SELECT sum(n) FROM numbers", {}), 0);
    EXPECT_EQ(reader.integer("SELECT -3", {}), -3);
    EXPECT_EQ(reader.integer("SELECT 1 = 1", {}), 1);
  });
}

TEST_P(DatabaseTest, AGarbledIdFindsNothing) {
  put(Owner("ann"), "a", "text");
  EXPECT_FALSE(get(std::string("a\0", 2)));
  EXPECT_FALSE(get("a\xff"));
}

TEST_P(DatabaseTest, ManyRowsAreWrittenAndReadInOrder) {
  std::vector<std::int64_t> all(2000);
  std::iota(all.begin(), all.end(), 0);
  database().write([&](Transaction& transaction) {
    for (const std::int64_t n : all) transaction.enqueue("INSERT INTO numbers VALUES ($1)", {n});
  });
  EXPECT_EQ(numbers(), all);
}

TEST_P(DatabaseTest, AnEnqueuedFailureFailsTheWriteAndNoLaterOne) {
  const auto write = [&](std::int64_t second) {
    database().write([&](Transaction& transaction) {
      transaction.enqueue("INSERT INTO numbers VALUES (1), ($1)", {second});
      transaction.enqueue("INSERT INTO numbers VALUES ($1 + 1)", {second});
    });
  };
  EXPECT_THROW(write(1), std::runtime_error);
  write(2);
  EXPECT_THAT(numbers(), ElementsAre(1, 2, 3));
}

TEST_P(DatabaseTest, MoreThreadsThanConnectionsLoseNoWrite) {
  {
    std::vector<std::jthread> threads;
    while (threads.size() < 24) {
      threads.emplace_back([&] { database().read([&](Reader&) { insert_next(database()); }); });
    }
  }
  EXPECT_EQ(numbers().size(), 24U);
}

TEST_P(DatabaseTest, AStatementCanRunInsideItself) {
  run("INSERT INTO numbers VALUES (1), (2)");
  int pairs = 0;
  database().read([&](Reader& reader) {
    constexpr std::string_view kSql = "SELECT n FROM numbers";
    reader.query(kSql, {},
                 [&](const Row&) { reader.query(kSql, {}, [&](const Row&) { ++pairs; }); });
  });
  EXPECT_EQ(pairs, 4);
}

TEST_P(DatabaseTest, AReadSeesOneMoment) {
  database().read([&](Reader& reader) {
    EXPECT_EQ(reader.integer("SELECT count(*) FROM numbers", {}), 0);
    insert_next(database());
    EXPECT_EQ(reader.integer("SELECT count(*) FROM numbers", {}), 0);
  });
  EXPECT_THAT(numbers(), ElementsAre(1));
}

TEST_P(DatabaseTest, AWriteThatThrowsLeavesNothing) {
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

TEST_P(DatabaseTest, TwoProcessesLoseNoWrite) {
  const auto statuses = in_two_processes([](Database& own) {
    for (int count = 0; count < 100; ++count) insert_next(own);
  });
  EXPECT_THAT(statuses, ElementsAre(0, 0));
  EXPECT_EQ(numbers().size(), 200U);
}

TEST_P(DatabaseTest, AKillKeepsWhatWasAcknowledgedAndNothingElse) {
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

TEST_F(SqliteTest, AFailedCommitIsReported) {
  run("CREATE TABLE children (parent REFERENCES numbers DEFERRABLE INITIALLY DEFERRED)");
  database().write([](Transaction& transaction) {
    // Foreign keys can only be turned on between transactions.
    for (const auto* sql : {"COMMIT", "PRAGMA foreign_keys = ON", "BEGIN"}) {
      transaction.execute(sql, {});
    }
  });
  EXPECT_THROW(run("INSERT INTO children VALUES (1)"), std::runtime_error);
  insert_next(database());
  EXPECT_THAT(numbers(), ElementsAre(1));
}

TEST_F(SqliteTest, OneFailingWriteDoesNotSinkThoseCommittedWithIt) {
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

TEST_F(PostgresTest, OneUserDoesNotWaitForAnother) {
  database().write([&](Transaction& transaction) {
    transaction.lock(Owner("bob"));
    insert(transaction, 5);
    std::jthread([&] { insert_next(database()); }).join();
  });
  EXPECT_THAT(numbers(), ElementsAre(1, 5));
}

TEST_F(PostgresTest, AWriteThatLocksFirstRunsOnce) {
  int runs = 0;
  database().write([&](Transaction& transaction) {
    ++runs;
    transaction.lock(Owner("ann"));
    transaction.integer("SELECT 1", {});
    transaction.integer("SELECT length($1)", {Owner("ann")});
  });
  EXPECT_EQ(runs, 1);
}

TEST_F(PostgresTest, WritesThatDeadlockAreRunAgain) {
  std::latch both_hold_one(2);
  const auto write = [&](std::string_view first, std::string_view second, std::int64_t number) {
    bool has_met = false;
    database().write([&](Transaction& transaction) {
      transaction.lock(Owner(first));
      insert(transaction, number);
      if (!std::exchange(has_met, true)) both_hold_one.arrive_and_wait();
      transaction.integer("SELECT length($1)", {Owner(second)});
    });
  };
  {
    const std::jthread other(write, "ann", "bob", 1);
    write("bob", "ann", 2);
  }
  EXPECT_THAT(numbers(), ElementsAre(1, 2));
}

TEST_F(PostgresTest, ASwallowedFailureIsNotAcknowledged) {
  const auto swallow = [](Transaction& transaction) {
    insert(transaction, 1);
    EXPECT_THROW(insert(transaction, 1), std::runtime_error);
  };
  EXPECT_THROW(database().write(swallow), std::runtime_error);
}

TEST_F(PostgresTest, AWriteFailsWithItsConnectionAndTheNextOneReconnects) {
  const auto disconnect = [&] {
    PostgresConnection(url).run_script(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
        "WHERE application_name = current_schema() AND pid <> pg_backend_pid()");
  };
  const auto interrupted = [&](Transaction& transaction) {
    insert(transaction, 7);
    disconnect();
  };
  EXPECT_THROW(database().write(interrupted), std::runtime_error);
  insert_next(database());
  disconnect();
  insert_next(database());
  EXPECT_THAT(numbers(), ElementsAre(1, 2));
}

}  // namespace
}  // namespace seamline::store
