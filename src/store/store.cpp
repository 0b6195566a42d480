#include "store/store.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/text.h"
#include "base/text_file.h"
#include "store/layout.h"
#include "store/postgres.h"
#include "store/queries.h"
#include "store/sqlite.h"
#include "store/user_keys.h"

namespace seamline::store {
namespace {

namespace fs = std::filesystem;

Result<std::unique_ptr<Database>> open_database(const fs::path& folder) {
  if (!fs::exists(folder / kUrlFile)) return open_sqlite(folder / kSqliteFile);
  return read_file(folder / kUrlFile)
      .and_then([&](const std::string& bytes) {
        return text::decode_file(bytes, (folder / kUrlFile).string());
      })
      .and_then([](const std::string& url) { return open_postgres(std::string(text::trim(url))); });
}

bool is_blank(Reader& reader) {
  return !queries::has_rows(reader, "store_settings") && !queries::has_rows(reader, "audit_log");
}

bool has_checkpoints(const fs::path& folder) {
  return fs::exists(folder / kCheckpointFile) && !fs::is_empty(folder / kCheckpointFile);
}

// Ties a blank database to the folder's keys, which it makes if there are none. Of several nodes
// that start at once, one does so.
Result<> claim(Database& database, const fs::path& folder, Encryption encryption) {
  if (has_checkpoints(folder)) {
    return fail(ErrorKind::conflict,
                fmt::format("the database is missing or empty, but {} has been used with one; "
                            "restore a backup, or start with a new data folder",
                            folder.string()));
  }
  append_to_file(folder / kCheckpointFile, "");
  return database.write([&](Transaction& transaction) -> Result<> {
    transaction.lock(Owner("system"));
    if (!is_blank(transaction)) return {};
    if (!fs::exists(folder / kKeyFile)) Keyring::create(folder / kKeyFile);
    return Keyring::open(folder / kKeyFile).map([&](const auto& keys) {
      queries::save_setting(transaction, *keys, queries::kEncryption,
                            encryption == Encryption::on ? "on" : "off");
    });
  });
}

Result<std::unique_ptr<Keyring>> open_keys(Database& database, const fs::path& file) {
  if (!fs::exists(file)) {
    return fail(ErrorKind::not_found,
                fmt::format("{} is missing, and the database cannot be trusted without it; {}",
                            file.string(),
                            database.is_remote()
                                ? "pass another node's copy to `seamline store init --keys`"
                                : "restore it from a backup"));
  }
  auto keys = Keyring::open(file);
  if (!keys) return keys;
  const auto setting =
      database.read([](Reader& reader) { return queries::setting(reader, queries::kEncryption); });
  if (setting && setting->is_signed_by(**keys)) return keys;
  return fail(ErrorKind::conflict,
              fmt::format("{} does not fit the database: it is another store's or lacks the newest "
                          "key, or else the table store_settings was edited",
                          file.string()));
}

}  // namespace

Store::Store(fs::path folder, std::unique_ptr<Keyring> keys, std::unique_ptr<Database> database,
             Clock clock)
    : folder_(std::move(folder)),
      keys_(std::move(keys)),
      database_(std::move(database)),
      user_keys_(std::make_unique<UserKeys>(*database_, *keys_)),
      codec_(*keys_, *user_keys_),
      clock_(std::move(clock)) {}

Store::~Store() = default;

bool Store::exists(const fs::path& folder) {
  return fs::exists(folder / kSqliteFile) || fs::exists(folder / kUrlFile) ||
         fs::exists(folder / kKeyFile);
}

fs::path Store::checkpoint_file() const {
  return folder_ / kCheckpointFile;
}

Result<std::unique_ptr<Store>> Store::open(const fs::path& folder, Clock clock,
                                           Encryption if_new) try {
  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  const FolderLock lock(folder);
  auto database = open_database(folder);
  if (!database) return fail(database.error());
  if ((*database)->read(is_blank)) {
    if (auto claimed = claim(**database, folder, if_new); !claimed) return fail(claimed.error());
  }
  auto keys = open_keys(**database, folder / kKeyFile);
  if (!keys) return fail(keys.error());
  return std::unique_ptr<Store>(
      new Store(folder, std::move(*keys), std::move(*database), std::move(clock)));
} catch (const std::runtime_error& error) {
  return fail(ErrorKind::internal,
              fmt::format("cannot open the data folder {}: {}", folder.string(), error.what()));
}

}  // namespace seamline::store
