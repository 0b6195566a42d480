#include "store/codec.h"

#include <gmock/gmock.h>

#include "support/bit_flips.h"
#include "support/test_store.h"

namespace seamline::store {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

struct CodecTest : ::testing::Test, testing::TestStore {
  const Codec& codec = store->codec();
  const Owner ann = codec.owner_of(UserName("ann"));
  const Owner bob = codec.owner_of(UserName("bob"));
};

TEST_F(CodecTest, NoUserCanBeTheSystem) {
  EXPECT_EQ(codec.owner_of({}).str(), "system");
  EXPECT_NE(codec.owner_of(UserName("system")).str(), "system");
}

TEST_F(CodecTest, AnOwnerMeansNothingInAnotherStore) {
  EXPECT_NE(TestStore().store->codec().owner_of(UserName("ann")), ann);
}

TEST_F(CodecTest, EncryptedTextOpensOnlyForItsOwner) {
  const std::string body = codec.encode(ann, "a secret", Secrecy::encrypted);
  EXPECT_THAT(body, Not(HasSubstr("a secret")));
  EXPECT_EQ(codec.decode(ann, body), "a secret");
  EXPECT_EQ(codec.decode(bob, body), std::nullopt);
}

TEST_F(CodecTest, ARowCannotMove) {
  const Sealed row = codec.seal(ann, "here", "text");
  EXPECT_EQ(codec.open(ann, "here", row.body, row.anchor), "text");
  EXPECT_FALSE(codec.open(ann, "there", row.body, row.anchor));
  EXPECT_FALSE(codec.open(bob, "here", row.body, row.anchor));
}

TEST_F(CodecTest, AnyFlippedBitSpoilsARow) {
  for (const Secrecy secrecy : {Secrecy::plain, Secrecy::encrypted}) {
    const Sealed row = codec.seal(ann, "here", "text", secrecy);
    ASSERT_EQ(codec.open(ann, "here", row.body, row.anchor), "text");
    for (const std::string& body : testing::bit_flips(row.body)) {
      EXPECT_FALSE(codec.open(ann, "here", body, row.anchor));
    }
  }
}

}  // namespace
}  // namespace seamline::store
