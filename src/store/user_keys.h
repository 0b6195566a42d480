#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "base/keyring.h"
#include "base/lru_cache.h"
#include "store/database.h"

namespace seamline::store {

// A random key for each owner, kept in the database and wrapped by the keyring. It is made on first
// use, in the caller's write, and goes with the owner's other rows. Thread-safe.
class UserKeys {
 public:
  // How long a process may take to notice that another turned encryption on.
  static constexpr std::chrono::seconds kSettingLife{1};

  UserKeys(Database& database, const Keyring& keys) : database_(database), keys_(keys) {}

  // The key's id, then nonce, ciphertext and tag.
  std::string encrypt(const Owner& owner, std::string_view bytes);
  // Nothing if the bytes were edited, are another owner's, or their key is gone.
  std::optional<std::string> decrypt(const Owner& owner, std::string_view encrypted);

  // The id in hex of the key that made `encrypted`.
  static std::string key_id(std::string_view encrypted);

  bool encrypts_all();
  // For good. Rows that exist stay as they are.
  void start_encrypting_all(Transaction& transaction);
  // Makes the owner's newest key, and returns its id in hex.
  std::string add_key(Transaction& transaction, const Owner& owner);
  // Wraps one of the owner's keys with the keyring's key in use.
  void wrap_again(Transaction& transaction, const Owner& owner, std::string_view id);

 private:
  static constexpr std::size_t kCacheBytes = std::size_t{16} << 20;

  std::shared_ptr<const Digest> key(Reader& reader, const Owner& owner, std::string_view id);

  Database& database_;
  const Keyring& keys_;
  LruCache<std::string, const Digest> unwrapped_{kCacheBytes};
  std::atomic<bool> encrypts_all_ = false;
  std::atomic<std::chrono::steady_clock::time_point> setting_expires_{};
};

}  // namespace seamline::store
