#include "store/sqlite.h"

#include <fmt/core.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "base/files.h"
#include "store/migrations.h"
#include "store/sqlite_connection.h"

namespace seamline::store {
namespace {

class SqliteDatabase final : public Database {
 public:
  explicit SqliteDatabase(std::filesystem::path file) : file_(std::move(file)), writer_(file_) {}

  Result<> migrate() {
    // Most commits rewrite the same index pages, which a rarer checkpoint copies only once.
    writer_.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 4000");
    const auto steps = migrations();
    const auto version = static_cast<std::size_t>(writer_.integer("PRAGMA user_version", {}));
    if (version > steps.size()) {
      return fail(ErrorKind::conflict,
                  fmt::format("{} has format {}, and this Seamline knows formats up to {}; upgrade "
                              "Seamline",
                              file_.string(), version, steps.size()));
    }
    for (std::size_t step = version; step < steps.size(); ++step) {
      writer_.run_script(fmt::format("BEGIN IMMEDIATE; {}; PRAGMA user_version = {}; COMMIT",
                                     steps[step], step + 1));
    }
    return {};
  }

  std::string check_integrity() override {
    std::string report;
    run_read([&](Reader& reader) {
      reader.query("PRAGMA integrity_check(1)", {}, [&](const Row& row) { report = row.bytes(0); });
    });
    return report == "ok" ? "" : report;
  }

  // Deleting zeroes a row, but not the copies that it left when it moved between pages. Only
  // rebuilding the file clears those.
  Result<> purge() override {
    SqliteConnection connection(file_);
    connection.run_script("VACUUM");
    if (connection.integer("PRAGMA wal_checkpoint(TRUNCATE)", {}) == 0) return {};
    return fail(ErrorKind::conflict, "a long read keeps the write-ahead log in use; try again");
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

  void run_read(const std::function<void(Reader&)>& work) override {
    std::unique_lock lock(readers_mutex_);
    std::unique_ptr<SqliteConnection> reader;
    if (!idle_readers_.empty()) {
      reader = std::move(idle_readers_.back());
      idle_readers_.pop_back();
    }
    lock.unlock();
    if (!reader) reader = std::make_unique<SqliteConnection>(file_);
    reader->execute("BEGIN", {});
    work(*reader);
    reader->commit();
    lock.lock();
    idle_readers_.push_back(std::move(reader));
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
      commit(batch);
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
  void commit(std::vector<Write*> batch) noexcept {
    while (!batch.empty()) {
      auto running = batch.end();
      try {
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
