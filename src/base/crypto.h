#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

// Thin wrappers over OpenSSL. All are thread-safe, and throw if OpenSSL itself fails.
namespace seamline {

struct Digest {
  std::array<char, 32> bytes{};

  std::string_view view() const { return {bytes.data(), bytes.size()}; }
  bool operator==(const Digest&) const = default;

  // Throws unless `raw` is 32 bytes long.
  static Digest from(std::string_view raw);
};

struct DigestHash {
  std::size_t operator()(const Digest& digest) const {
    std::size_t word = 0;
    std::memcpy(&word, digest.bytes.data(), sizeof word);
    return word;
  }
};

Digest sha256(std::string_view bytes);
std::string random_bytes(std::size_t count);
bool equal_in_constant_time(std::string_view left, std::string_view right);

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);

// HMAC-SHA256 under one key, which OpenSSL wipes when the last copy goes.
class MacKey {
 public:
  explicit MacKey(std::string_view key);
  Digest sign(std::string_view message) const;

 private:
  struct Contexts;
  std::shared_ptr<Contexts> contexts_;
};

// AES-256-GCM with a random nonce: nonce, ciphertext, tag.
std::string encrypt(const Digest& key, std::string_view plaintext);
std::optional<std::string> decrypt(const Digest& key, std::string_view sealed);

}  // namespace seamline
