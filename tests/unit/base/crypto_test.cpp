#include "base/crypto.h"

#include <gmock/gmock.h>

#include "support/bit_flips.h"

namespace seamline {
namespace {

TEST(Sha256, MatchesFips180) {
  EXPECT_EQ(to_hex(sha256("abc").view()),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(MacKey, MatchesRfc4231EachTime) {
  const MacKey key("Jefe");
  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(to_hex(key.sign("what do ya want for nothing?").view()),
              "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
  }
}

TEST(Hex, ReadsOnlyWholeBytes) {
  EXPECT_EQ(from_hex("00ff"), std::string("\0\xff", 2));
  EXPECT_EQ(from_hex(""), "");
  for (const std::string_view bad : {"0", "abc", "0g", "00:f", " 0"}) {
    EXPECT_EQ(from_hex(bad), std::nullopt) << bad;
  }
  EXPECT_EQ(from_hex(std::string_view("00\0\0", 4)), std::nullopt);
}

TEST(Encryption, OpensOnlyWithItsKey) {
  for (const std::string_view text : {"", "a secret"}) {
    const std::string sealed = encrypt(sha256("key"), text);
    EXPECT_EQ(decrypt(sha256("key"), sealed), text);
    EXPECT_EQ(decrypt(sha256("other"), sealed), std::nullopt);
    EXPECT_NE(encrypt(sha256("key"), text), sealed);
  }
}

TEST(Encryption, NoticesAnyFlippedBitOrCut) {
  const Digest key = sha256("key");
  const std::string sealed = encrypt(key, "a secret");
  for (const std::string& flipped : testing::bit_flips(sealed)) EXPECT_FALSE(decrypt(key, flipped));
  for (std::size_t size = 0; size < sealed.size(); ++size) {
    EXPECT_FALSE(decrypt(key, sealed.substr(0, size)));
  }
}

}  // namespace
}  // namespace seamline
