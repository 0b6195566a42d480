#include "store/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "store/layout.h"
#include "store/postgres.h"
#include "store/queries.h"
#include "store/sqlite_connection.h"
#include "store/store.h"

namespace seamline::store {
namespace {

namespace fs = std::filesystem;

// Files written on trial: unless they are kept, each gets back what it held.
class Trial {
 public:
  Trial() = default;
  ~Trial() {
    for (const auto& [file, before] : written_) {
      std::error_code ignored;
      if (before.empty()) {
        fs::remove(file, ignored);
      } else {
        fs::rename(before, file, ignored);
      }
    }
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  void write(const fs::path& file, std::string_view bytes) {
    const fs::path before = fs::exists(file) ? fs::path(file).concat(".old") : fs::path();
    if (!before.empty()) fs::copy_file(file, before, fs::copy_options::overwrite_existing);
    written_.emplace_back(file, before);
    replace_file(file, bytes);
  }

  void keep() {
    for (const auto& [file, before] : std::exchange(written_, {})) {
      if (!before.empty()) fs::remove(before);
    }
  }

 private:
  std::vector<std::pair<fs::path, fs::path>> written_;
};

// SQLite leaves WAL mode only for a file's one connection.
bool has_file_to_itself(SqliteConnection& connection) try {
  connection.run_script("PRAGMA busy_timeout = 1000; PRAGMA journal_mode = DELETE");
  return true;
} catch (const std::runtime_error&) {
  return false;
}

Result<std::size_t> fill(Database& target, Reader& source) {
  return target.write([&](Transaction& transaction) -> Result<std::size_t> {
    transaction.lock(Owner("system"));
    if (std::ranges::any_of(tables(), [&](const Table& table) {
          return queries::has_rows(transaction, table.name);
        })) {
      return fail(ErrorKind::conflict,
                  "the PostgreSQL database already holds a Seamline store; name an empty one");
    }
    std::size_t rows = 0;
    for (const Table& table : tables()) {
      rows += queries::copy_rows(source, transaction, table);
      queries::continue_numbering(transaction, table);
    }
    return rows;
  });
}

}  // namespace

Result<> place(const fs::path& folder, const Placement& placement) {
  const bool is_new = !fs::exists(folder / kSqliteFile) && !fs::exists(folder / kUrlFile);
  if (!placement.url.empty() && !is_new && !fs::exists(folder / kUrlFile)) {
    return fail(ErrorKind::conflict,
                fmt::format("{} keeps its data in SQLite; move it with `seamline migrate`",
                            folder.string()));
  }
  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  Trial trial;
  if (!placement.keys.empty()) {
    const auto keys = read_file(placement.keys);
    if (!keys) return fail(keys.error());
    if (fs::exists(folder / kKeyFile) && read_file(folder / kKeyFile).value_or("") != *keys) {
      return fail(ErrorKind::conflict,
                  fmt::format("{} exists and differs from {}; replace it yourself if you mean to",
                              (folder / kKeyFile).string(), placement.keys.string()));
    }
    if (!fs::exists(folder / kKeyFile)) trial.write(folder / kKeyFile, *keys);
  }
  if (!placement.url.empty()) trial.write(folder / kUrlFile, placement.url + '\n');
  if (is_new && !fs::exists(folder / kCheckpointFile)) trial.write(folder / kCheckpointFile, "");
  return Store::open(folder, system_time, placement.encryption).map([&](const auto&) {
    trial.keep();
  });
}

Result<std::size_t> move_to_postgres(const fs::path& folder, const std::string& url) {
  if (fs::exists(folder / kUrlFile)) {
    return fail(ErrorKind::conflict, fmt::format("{} uses PostgreSQL already", folder.string()));
  }
  // This brings the file to the newest format.
  if (const auto store = Store::open(folder); !store) return fail(store.error());
  const FolderLock lock(folder);
  SqliteConnection source(folder / kSqliteFile);
  if (!has_file_to_itself(source)) {
    return fail(ErrorKind::conflict,
                fmt::format("another process has {} open; stop it first, or its next writes would "
                            "be lost",
                            folder.string()));
  }
  const auto target = open_postgres(url);
  if (!target) return fail(target.error());
  return fill(**target, source).map([&](std::size_t rows) {
    replace_file(folder / kUrlFile, url + '\n');
    fs::rename(folder / kSqliteFile, folder / kMigratedFile);
    return rows;
  });
}

}  // namespace seamline::store
