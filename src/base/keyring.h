#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/crypto.h"
#include "base/result.h"

namespace seamline {

// The keys of one data folder, kept in a file that only its owner can read. Thread-safe.
// Signing keys rotate, and old ones stay so that old tags verify. The lookup and cipher keys never
// change, since rows are found and opened with them.
class Keyring {
 public:
  // Fails if the file is missing, malformed, or open to other accounts.
  static Result<std::unique_ptr<Keyring>> open(const std::filesystem::path& file);
  // Writes a new key file. The caller makes sure that none exists.
  static void create(const std::filesystem::path& file);

  // "<key number>.<HMAC-SHA256 in hex>", under the newest signing key.
  std::string sign(std::string_view message) const;
  bool verify(std::string_view message, std::string_view tag) const;

  // A keyed hash (128 bits in hex) by which rows are found without storing what they are about.
  std::string lookup_hash(std::string_view message) const;
  Digest cipher_key(std::string_view context) const;

  // Adds a signing key and returns its number.
  Result<std::size_t> rotate();
  // Picks up a rotation made by another process.
  void refresh() const;

 private:
  struct Keys;

  Keyring(std::filesystem::path file, std::shared_ptr<const Keys> keys);
  static Result<std::shared_ptr<const Keys>> load(const std::filesystem::path& file);
  std::shared_ptr<const Keys> keys() const;

  std::filesystem::path file_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Keys> keys_;
};

}  // namespace seamline
