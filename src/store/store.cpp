#include "store/store.h"

#include <fmt/core.h>

#include "base/files.h"
#include "store/sqlite.h"
#include "store/user_keys.h"

namespace seamline::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDatabaseFile = "seamline.db";
constexpr std::string_view kKeyFile = "keys";
constexpr std::string_view kCheckpointFile = "checkpoints";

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
  return fs::exists(folder / kDatabaseFile) || fs::exists(folder / kKeyFile);
}

fs::path Store::checkpoint_file() const {
  return folder_ / kCheckpointFile;
}

Result<std::unique_ptr<Store>> Store::open(const fs::path& folder, Clock clock) try {
  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  const FolderLock lock(folder);
  if (!exists(folder)) {
    append_to_file(folder / kCheckpointFile, "");
    Keyring::create(folder / kKeyFile);
  } else if (!fs::exists(folder / kKeyFile)) {
    return fail(ErrorKind::not_found,
                fmt::format("{} is missing, and the database beside it cannot be trusted without "
                            "it; restore it from a backup",
                            (folder / kKeyFile).string()));
  }
  auto keys = Keyring::open(folder / kKeyFile);
  if (!keys) return fail(keys.error());
  auto database = open_sqlite(folder / kDatabaseFile);
  if (!database) return fail(database.error());
  return std::unique_ptr<Store>(
      new Store(folder, std::move(*keys), std::move(*database), std::move(clock)));
} catch (const std::runtime_error& error) {
  return fail(ErrorKind::internal,
              fmt::format("cannot open the data folder {}: {}", folder.string(), error.what()));
}

}  // namespace seamline::store
