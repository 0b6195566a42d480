#include "base/crypto.h"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <vector>

namespace seamline {
namespace {

constexpr int kNonceBytes = 12;
constexpr int kTagBytes = 16;

template <auto Free>
struct Deleter {
  void operator()(auto* pointer) const { Free(pointer); }
};
using CipherContext = std::unique_ptr<EVP_CIPHER_CTX, Deleter<EVP_CIPHER_CTX_free>>;
using MacContext = std::unique_ptr<EVP_MAC_CTX, Deleter<EVP_MAC_CTX_free>>;

void require(int status) {
  if (status != 1) throw std::runtime_error("OpenSSL failed");
}

const unsigned char* unsigned_bytes(const char* bytes) {
  return reinterpret_cast<const unsigned char*>(bytes);
}

unsigned char* unsigned_bytes(char* bytes) {
  return reinterpret_cast<unsigned char*>(bytes);
}

enum class Direction : std::uint8_t { decrypt = 0, encrypt = 1 };

CipherContext run_gcm(Direction direction, const Digest& key, std::string_view nonce,
                      std::string_view input, char* output) {
  CipherContext context(EVP_CIPHER_CTX_new());
  require(context ? 1 : 0);
  require(EVP_CipherInit_ex2(context.get(), EVP_aes_256_gcm(), unsigned_bytes(key.bytes.data()),
                             unsigned_bytes(nonce.data()), static_cast<int>(direction), nullptr));
  int written = 0;
  require(EVP_CipherUpdate(context.get(), unsigned_bytes(output), &written,
                           unsigned_bytes(input.data()), static_cast<int>(input.size())));
  return context;
}

bool finish_gcm(const CipherContext& context) {
  std::array<unsigned char, EVP_MAX_BLOCK_LENGTH> unused{};
  int written = 0;
  return EVP_CipherFinal_ex(context.get(), unused.data(), &written) == 1;
}

}  // namespace

Digest Digest::from(std::string_view raw) {
  Digest digest;
  if (raw.size() != digest.bytes.size()) throw std::length_error("a digest is 32 bytes long");
  std::ranges::copy(raw, digest.bytes.begin());
  return digest;
}

Digest sha256(std::string_view bytes) {
  // Looking the algorithm up costs more than hashing a short turn.
  static const std::unique_ptr<EVP_MD, Deleter<EVP_MD_free>> algorithm(
      EVP_MD_fetch(nullptr, "SHA256", nullptr));
  thread_local const std::unique_ptr<EVP_MD_CTX, Deleter<EVP_MD_CTX_free>> context(
      EVP_MD_CTX_new());
  Digest digest;
  require(EVP_DigestInit_ex2(context.get(), algorithm.get(), nullptr));
  require(EVP_DigestUpdate(context.get(), bytes.data(), bytes.size()));
  require(EVP_DigestFinal_ex(context.get(), unsigned_bytes(digest.bytes.data()), nullptr));
  return digest;
}

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  require(RAND_bytes(unsigned_bytes(bytes.data()), static_cast<int>(count)));
  return bytes;
}

bool equal_in_constant_time(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex(bytes.size() * 2, '\0');
  auto digit = hex.begin();
  for (const char byte : bytes) {
    *digit++ = kDigits[static_cast<unsigned char>(byte) / 16];
    *digit++ = kDigits[static_cast<unsigned char>(byte) % 16];
  }
  return hex;
}

std::optional<std::string> from_hex(std::string_view hex) {
  std::string bytes(hex.size() / 2, '\0');
  std::size_t written = 0;
  if (OPENSSL_hexstr2buf_ex(unsigned_bytes(bytes.data()), bytes.size(), &written,
                            std::string(hex).c_str(), '\0') != 1 ||
      written * 2 != hex.size()) {
    return std::nullopt;
  }
  return bytes;
}

// Copying a context costs more than signing a short message, so the copies are used again.
struct MacKey::Contexts {
  MacContext take() {
    const std::lock_guard lock(mutex);
    if (idle.empty()) return MacContext(EVP_MAC_CTX_dup(keyed.get()));
    MacContext context = std::move(idle.back());
    idle.pop_back();
    return context;
  }

  void give_back(MacContext context) {
    const std::lock_guard lock(mutex);
    idle.push_back(std::move(context));
  }

  std::mutex mutex;
  MacContext keyed;
  std::vector<MacContext> idle;
};

MacKey::MacKey(std::string_view key) : contexts_(std::make_shared<Contexts>()) {
  const std::unique_ptr<EVP_MAC, Deleter<EVP_MAC_free>> hmac(
      EVP_MAC_fetch(nullptr, "HMAC", nullptr));
  require(hmac ? 1 : 0);
  MacContext& keyed = contexts_->keyed;
  keyed.reset(EVP_MAC_CTX_new(hmac.get()));
  require(keyed ? 1 : 0);
  std::string digest_name = "SHA256";
  const std::array parameters{
      OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest_name.data(), 0),
      OSSL_PARAM_construct_end()};
  require(EVP_MAC_init(keyed.get(), unsigned_bytes(key.data()), key.size(), parameters.data()));
}

Digest MacKey::sign(std::string_view message) const {
  MacContext context = contexts_->take();
  require(context ? 1 : 0);
  require(EVP_MAC_init(context.get(), nullptr, 0, nullptr));
  Digest tag;
  std::size_t written = 0;
  require(EVP_MAC_update(context.get(), unsigned_bytes(message.data()), message.size()));
  require(
      EVP_MAC_final(context.get(), unsigned_bytes(tag.bytes.data()), &written, tag.bytes.size()));
  contexts_->give_back(std::move(context));
  return tag;
}

std::string encrypt(const Digest& key, std::string_view plaintext) {
  const std::string nonce = random_bytes(kNonceBytes);
  std::string sealed = nonce;
  sealed.resize(kNonceBytes + plaintext.size() + kTagBytes);
  const auto context = run_gcm(Direction::encrypt, key, nonce, plaintext, &sealed[kNonceBytes]);
  require(finish_gcm(context) ? 1 : 0);
  require(EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_AEAD_GET_TAG, kTagBytes,
                              &sealed[sealed.size() - kTagBytes]));
  return sealed;
}

std::optional<std::string> decrypt(const Digest& key, std::string_view sealed) {
  if (sealed.size() < kNonceBytes + kTagBytes) return std::nullopt;
  std::string plaintext(sealed.size() - kNonceBytes - kTagBytes, '\0');
  const auto context = run_gcm(Direction::decrypt, key, sealed.substr(0, kNonceBytes),
                               sealed.substr(kNonceBytes, plaintext.size()), plaintext.data());
  std::string tag(sealed.substr(sealed.size() - kTagBytes));
  require(EVP_CIPHER_CTX_ctrl(context.get(), EVP_CTRL_AEAD_SET_TAG, kTagBytes, tag.data()));
  if (!finish_gcm(context)) return std::nullopt;
  return plaintext;
}

}  // namespace seamline
