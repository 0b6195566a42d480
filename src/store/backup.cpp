#include "store/backup.h"

#include <fmt/core.h>

#include "base/files.h"
#include "store/layout.h"
#include "store/queries.h"
#include "store/sqlite.h"
#include "store/sqlite_connection.h"

namespace seamline::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraftFolder = "unfinished";

std::string read_or_throw(const fs::path& file) {
  auto bytes = read_file(file);
  if (!bytes) throw std::runtime_error(bytes.error().message);
  return std::move(*bytes);
}

// A folder in which a copy is put together. It lies inside the destination, which may be a mount
// point.
class Draft {
 public:
  explicit Draft(const fs::path& destination) : path_(destination / kDraftFolder) {
    if (fs::create_directories(destination)) fs::permissions(destination, fs::perms::owner_all);
    fs::create_directory(path_);
    fs::permissions(path_, fs::perms::owner_all);
  }
  ~Draft() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const fs::path& path() const { return path_; }

  // The checkpoints come last, so a folder that a crash left incomplete never passes for whole.
  void publish() const {
    for (const std::string_view name : {kSqliteFile, kUrlFile, kKeyFile}) {
      if (fs::exists(path_ / name)) fs::rename(path_ / name, path_.parent_path() / name);
    }
    // Writing a file also makes the renames beside it durable.
    replace_file(path_.parent_path() / kCheckpointFile, read_or_throw(path_ / kCheckpointFile));
  }

 private:
  fs::path path_;
};

Result<> check_free(const fs::path& destination) {
  if (!fs::exists(destination)) return {};
  if (!fs::is_directory(destination)) {
    return fail(ErrorKind::conflict, fmt::format("{} is not a folder", destination.string()));
  }
  for (const auto& entry : fs::directory_iterator(destination)) {
    if (entry.path().filename() == "lost+found") continue;
    return fail(ErrorKind::conflict,
                fmt::format("{} is not empty, and nothing is overwritten; name a new folder, or "
                            "move this one aside",
                            destination.string()));
  }
  return {};
}

Result<std::size_t> copy_to_sqlite(Database& source, const fs::path& file) {
  if (const auto blank = open_sqlite(file); !blank) return fail(blank.error());
  SqliteConnection target(file);
  // A write-ahead log would hold the whole copy a second time.
  target.run_script("PRAGMA journal_mode = DELETE; PRAGMA cache_size = -65536; BEGIN");
  std::size_t rows = 0;
  source.read([&](Reader& reader) {
    for (const Table& table : tables()) rows += queries::copy_rows(reader, target, table);
  });
  target.commit();
  return rows;
}

}  // namespace

Result<std::size_t> back_up(Store& store, const fs::path& destination, BackupKeys keys,
                            const Inspect& inspect) {
  if (auto free = check_free(destination); !free) return fail(free.error());
  const Draft draft(destination);
  // The checkpoints must be no newer than the rows, and the keys no older. Without checkpoints
  // there is still a backup to take, but it must not hide that they were gone.
  const auto checkpoints = read_file(store.checkpoint_file());
  replace_file(draft.path() / kCheckpointFile, checkpoints.value_or("\nmissing ;"));
  auto rows = copy_to_sqlite(store.database(), draft.path() / kSqliteFile);
  if (!rows) return rows;
  const fs::path key_file = fs::absolute(store.folder() / kKeyFile);
  fs::create_symlink(key_file, draft.path() / kKeyFile);
  if (auto passed = inspect(draft.path()); !passed) return fail(passed.error());
  fs::remove(draft.path() / kKeyFile);
  if (keys == BackupKeys::included) {
    replace_file(draft.path() / kKeyFile, read_or_throw(key_file));
  }
  draft.publish();
  return rows;
}

Result<> restore(const fs::path& backup, const fs::path& destination, const Placement& placement,
                 const Inspect& inspect) {
  if (!fs::exists(backup / kSqliteFile) || !fs::exists(backup / kCheckpointFile)) {
    return fail(ErrorKind::not_found, fmt::format("{} is not a whole backup: it lacks {} or {}",
                                                  backup.string(), kSqliteFile, kCheckpointFile));
  }
  if (const fs::path log = fs::path(backup / kSqliteFile).concat("-wal");
      fs::exists(log) && !fs::is_empty(log)) {
    return fail(ErrorKind::conflict,
                fmt::format("{0} is a data folder in use; run `seamline backup --data {0}` first",
                            backup.string()));
  }
  if (placement.keys.empty() && !fs::exists(backup / kKeyFile)) {
    return fail(ErrorKind::not_found, fmt::format("{} holds no keys; pass the store's key file "
                                                  "with --keys",
                                                  backup.string()));
  }
  const auto keys = read_file(placement.keys.empty() ? backup / kKeyFile : placement.keys);
  if (!keys) return fail(keys.error());
  if (auto free = check_free(destination); !free) return free;

  const Draft draft(destination);
  replace_file(draft.path() / kKeyFile, *keys);
  replace_file(draft.path() / kCheckpointFile, read_or_throw(backup / kCheckpointFile));
  fs::copy_file(backup / kSqliteFile, draft.path() / kSqliteFile);
  fs::permissions(draft.path() / kSqliteFile, fs::perms::owner_read | fs::perms::owner_write);
  append_to_file(draft.path() / kSqliteFile, "");  // For its fsync.
  if (auto passed = inspect(draft.path()); !passed) return passed;
  if (!placement.url.empty()) {
    if (auto moved = move_to_postgres(draft.path(), placement.url); !moved) {
      return fail(moved.error());
    }
  }
  draft.publish();
  return {};
}

}  // namespace seamline::store
