#pragma once

#include <filesystem>
#include <memory>

#include "base/clock.h"
#include "base/keyring.h"
#include "base/result.h"
#include "store/codec.h"
#include "store/database.h"

namespace seamline::store {

enum class Encryption : std::uint8_t { off, on };

// An open data folder. Thread-safe, and other processes may have it open too.
class Store {
 public:
  // Creates the folder and its files if they are missing. The rows are in the folder, unless it
  // names a PostgreSQL database. `if_new` has no effect on a store that exists.
  static Result<std::unique_ptr<Store>> open(const std::filesystem::path& folder,
                                             Clock clock = system_time,
                                             Encryption if_new = Encryption::on);
  static bool exists(const std::filesystem::path& folder);
  ~Store();
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;

  Database& database() const { return *database_; }
  Keyring& keys() const { return *keys_; }
  UserKeys& user_keys() const { return *user_keys_; }
  const Codec& codec() const { return codec_; }
  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path checkpoint_file() const;
  Time now() const { return clock_(); }

 private:
  Store(std::filesystem::path folder, std::unique_ptr<Keyring> keys,
        std::unique_ptr<Database> database, Clock clock);

  std::filesystem::path folder_;
  std::unique_ptr<Keyring> keys_;
  std::unique_ptr<Database> database_;
  std::unique_ptr<UserKeys> user_keys_;
  Codec codec_;
  Clock clock_;
};

}  // namespace seamline::store
