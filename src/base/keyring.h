#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "base/crypto.h"
#include "base/result.h"

namespace seamline {

// The keys of one data folder, kept in a file that only its owner can read. Thread-safe.
// Numbered keys sign and wrap. They rotate, and old ones stay so that old tags verify. The lookup
// key never changes, since rows are found with it.
class Keyring {
 public:
  // Fails if the file is missing, malformed, or open to other accounts.
  static Result<std::unique_ptr<Keyring>> open(const std::filesystem::path& file);
  // Writes a new key file. The caller makes sure that none exists.
  static void create(const std::filesystem::path& file);

  // "<key number>.<HMAC-SHA256 in hex>", under the key in use.
  std::string sign(std::string_view message) const;
  bool verify(std::string_view message, std::string_view tag) const;

  // A keyed hash (128 bits in hex) by which rows are found without storing what they are about.
  std::string lookup_hash(std::string_view message) const;

  // "<key number>." and the secret, encrypted so that it opens only in the same context.
  std::string wrap(std::string_view context, std::string_view secret) const;
  std::optional<std::string> unwrap(std::string_view context, std::string_view wrapped) const;

  // The number of the key in use.
  std::size_t number() const;
  bool has_staged() const;
  // Adds a key that is accepted but not yet used, so that it can reach every node first. Returns
  // its number.
  Result<std::size_t> stage();
  // Puts the staged key, or else a new one, in use. Returns its number.
  Result<std::size_t> rotate();
  // Picks up a rotation made by another process.
  void refresh() const;

 private:
  struct Keys;

  Keyring(std::filesystem::path file, std::shared_ptr<const Keys> keys);
  static Result<std::shared_ptr<const Keys>> load(const std::filesystem::path& file);
  std::shared_ptr<const Keys> keys() const;
  // Null if the file, read again, has no such key.
  std::shared_ptr<const Keys> keys_up_to(std::size_t number) const;
  Result<std::size_t> add_key(bool is_staged);

  std::filesystem::path file_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Keys> keys_;
};

}  // namespace seamline
