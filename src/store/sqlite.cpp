#include "store/sqlite.h"

#include <fmt/format.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "base/files.h"
#include "store/migrations.h"
#include "store/sqlite_connection.h"
#include "store/wal_lock.h"

namespace seamline::store {
namespace {

using namespace std::chrono_literals;

// The log's file exists once a connection has read through it.
std::filesystem::path with_log(SqliteConnection& writer, const std::filesystem::path& file) {
  // Most commits rewrite the same index pages, which a rarer checkpoint copies only once.
  writer.run_script(
      "PRAGMA journal_mode = WAL; PRAGMA cache_size = -4096; PRAGMA wal_autocheckpoint = 4000; "
      "PRAGMA journal_size_limit = 67108864; PRAGMA user_version");
  return file;
}

class SqliteDatabase final : public Database {
 public:
  explicit SqliteDatabase(std::filesystem::path file)
      : file_(std::move(file)), writer_(file_), wal_lock_(with_log(writer_, file_)) {}

  Result<> migrate() {
    const auto format = static_cast<std::size_t>(writer_.integer("PRAGMA user_version", {}));
    const auto scripts = migrations_from(format, Backend::sqlite);
    if (!scripts) return fail(scripts.error());
    if (scripts->empty()) return {};
    const std::lock_guard lock(wal_lock_);
    writer_.run_script(fmt::format("BEGIN IMMEDIATE; {} PRAGMA user_version = {}; COMMIT",
                                   fmt::join(*scripts, ""), newest_format()));
    return {};
  }

  std::string check_integrity() override {
    std::string report;
    read([&](Reader& reader) {
      reader.query("PRAGMA integrity_check(1)", {}, [&](const Row& row) { report = row.bytes(0); });
    });
    return report == "ok" ? "" : report;
  }

  // Deleting zeroes a row, but not the copies that it left when it moved between pages. Only
  // rebuilding the file clears those.
  Result<> purge() override {
    {
      WalLock own(file_);
      const std::lock_guard lock(own);
      SqliteConnection(file_).run_script("VACUUM");
    }
    return empty_log();
  }

  // Emptying a table zeroes all of its pages.
  Result<> purge_keys() override {
    write([](Transaction& transaction) {
      for (const std::string_view sql :
           {"CREATE TEMP TABLE kept_keys AS SELECT * FROM user_keys", "DELETE FROM user_keys",
            "INSERT INTO user_keys SELECT * FROM kept_keys", "DROP TABLE kept_keys"}) {
        transaction.execute(sql, {});
      }
    });
    return empty_log();
  }

  bool is_remote() const override { return false; }

 private:
  struct Write {
    const std::function<void(Transaction&)>& work;
    std::exception_ptr failure;
    bool finished = false;
    bool leads = false;
    std::condition_variable woken;
  };

  // A connection on loan from the idle ones.
  class Read final : public Reader {
   public:
    explicit Read(SqliteDatabase& from) : from_(from) {
      std::unique_lock lock(from_.readers_mutex_);
      if (!from_.idle_readers_.empty()) {
        connection_ = std::move(from_.idle_readers_.back());
        from_.idle_readers_.pop_back();
      }
      lock.unlock();
      if (!connection_) connection_ = std::make_unique<SqliteConnection>(from_.file_);
      connection_->execute("BEGIN", {});
    }
    ~Read() override {
      if (!connection_->roll_back()) return;
      const std::lock_guard lock(from_.readers_mutex_);
      from_.idle_readers_.push_back(std::move(connection_));
    }
    Read(const Read&) = delete;
    Read& operator=(const Read&) = delete;

    void query(std::string_view sql, Parameters parameters,
               const std::function<void(const Row&)>& each) override {
      connection_->query(sql, parameters, each);
    }

   private:
    SqliteDatabase& from_;
    std::unique_ptr<SqliteConnection> connection_;
  };

  std::unique_ptr<Reader> begin_read() override { return std::make_unique<Read>(*this); }
  bool has_room_for(std::size_t bytes) const override { return wal_lock_.free_bytes() >= bytes; }

  // Writes wait while it waits for reads to end, so each attempt is brief.
  Result<> empty_log() const {
    SqliteConnection connection(file_);
    connection.run_script("PRAGMA busy_timeout = 20");
    WalLock own(file_);
    for (const auto end = std::chrono::steady_clock::now() + 30s;
         std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(500ms)) {
      const std::lock_guard lock(own);
      if (connection.integer("PRAGMA wal_checkpoint(TRUNCATE)", {}) == 0) return {};
    }
    return fail(ErrorKind::conflict, "a long read keeps the write-ahead log in use; try again");
  }

  // One caller at a time leads: it commits all that waits, so that many writes share one fsync.
  void run_write(const std::function<void(Transaction&)>& work) override {
    Write write{work};
    std::unique_lock lock(writes_mutex_);
    waiting_.push_back(&write);
    write.leads = !std::exchange(has_leader_, true);
    write.woken.wait(lock, [&] { return write.leads || write.finished; });
    if (!write.finished) {
      const std::vector<Write*> batch = std::exchange(waiting_, {});
      lock.unlock();
      commit_together(batch);
      lock.lock();
      for (Write* done : batch) {
        done->finished = true;
        done->woken.notify_one();
      }
      has_leader_ = !waiting_.empty();
      if (has_leader_) {
        waiting_.front()->leads = true;
        waiting_.front()->woken.notify_one();
      }
    }
    if (write.failure) std::rethrow_exception(write.failure);
  }

  // A write that throws is taken out and the others run again, which is cheaper than a savepoint
  // around each.
  void commit_together(std::vector<Write*> batch) noexcept {
    while (!batch.empty()) {
      auto running = batch.end();
      std::unique_lock lock(wal_lock_, std::defer_lock);
      try {
        lock.lock();
        writer_.execute("BEGIN IMMEDIATE", {});
        for (running = batch.begin(); running != batch.end(); ++running) (*running)->work(writer_);
        writer_.commit();
        return;
      } catch (...) {
        writer_.roll_back();
        if (running == batch.end()) {
          for (Write* write : batch) write->failure = std::current_exception();
          return;
        }
        (*running)->failure = std::current_exception();
        batch.erase(running);
      }
    }
  }

  std::filesystem::path file_;
  SqliteConnection writer_;
  WalLock wal_lock_;
  std::mutex writes_mutex_;
  std::vector<Write*> waiting_;
  bool has_leader_ = false;
  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<SqliteConnection>> idle_readers_;
};

}  // namespace

Result<std::unique_ptr<Database>> open_sqlite(const std::filesystem::path& file) {
  // SQLite would let other accounts read a file that it creates.
  if (!std::filesystem::exists(file)) replace_file(file, "");
  auto database = std::make_unique<SqliteDatabase>(file);
  if (auto migrated = database->migrate(); !migrated) return fail(migrated.error());
  return database;
}

}  // namespace seamline::store
