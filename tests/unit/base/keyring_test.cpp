#include "base/keyring.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "support/bit_flips.h"
#include "support/temp_folder.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::StartsWith;

struct KeyFile {
  KeyFile() { Keyring::create(path); }
  std::unique_ptr<Keyring> open() const { return Keyring::open(path).value(); }

  testing::TempFolder folder;
  fs::path path = folder.path() / "keys";
};

TEST(Keyring, ATagFitsOneMessageAndOneKeyring) {
  const KeyFile file;
  const std::string tag = file.open()->sign("message");
  EXPECT_TRUE(file.open()->verify("message", tag));
  EXPECT_FALSE(file.open()->verify("massage", tag));
  EXPECT_FALSE(KeyFile().open()->verify("message", tag));
}

TEST(Keyring, ATagHasOneSpelling) {
  const KeyFile file;
  const auto keys = file.open();
  keys->rotate().value();
  const std::string tag = keys->sign("message");
  for (const std::string& flipped : testing::bit_flips(tag)) {
    EXPECT_FALSE(keys->verify("message", flipped)) << flipped;
  }
  for (std::size_t size = 0; size < tag.size(); ++size) {
    EXPECT_FALSE(keys->verify("message", tag.substr(0, size)));
  }
  EXPECT_FALSE(keys->verify("message", "0" + tag));
  EXPECT_FALSE(keys->verify("message", tag + "0"));
}

TEST(Keyring, RotationKeepsOldTagsAndLookups) {
  const KeyFile file;
  const auto keys = file.open();
  const std::string old_tag = keys->sign("message");
  const std::string hash = keys->lookup_hash("ann");
  const std::string wrapped = keys->wrap("ann", "secret");

  EXPECT_EQ(keys->rotate().value(), 2U);
  EXPECT_THAT(keys->sign("message"), StartsWith("2."));
  EXPECT_NE(keys->sign("message").substr(2), old_tag.substr(2));
  EXPECT_TRUE(file.open()->verify("message", old_tag));
  EXPECT_EQ(file.open()->lookup_hash("ann"), hash);
  EXPECT_EQ(file.open()->unwrap("ann", wrapped), "secret");
}

TEST(Keyring, ASecretUnwrapsOnlyUnchangedAndInItsContext) {
  const KeyFile file;
  const auto keys = file.open();
  const std::string wrapped = keys->wrap("ann", "secret");
  EXPECT_FALSE(keys->unwrap("bob", wrapped));
  EXPECT_FALSE(KeyFile().open()->unwrap("ann", wrapped));
  for (const std::string& flipped : testing::bit_flips(wrapped)) {
    EXPECT_FALSE(keys->unwrap("ann", flipped));
  }
}

TEST(Keyring, AStagedKeyIsAcceptedBeforeItIsUsed) {
  const KeyFile first;
  const KeyFile second;
  EXPECT_EQ(first.open()->stage().value(), 2U);
  EXPECT_EQ(first.open()->stage().value(), 2U);
  replace_file(second.path, read_file(first.path).value());
  EXPECT_EQ(first.open()->rotate().value(), 2U);
  EXPECT_FALSE(first.open()->has_staged());
  EXPECT_THAT(second.open()->sign("message"), StartsWith("1."));
  EXPECT_TRUE(second.open()->verify("message", first.open()->sign("message")));
}

TEST(Keyring, DoesNotTakeUpAnotherStoresFile) {
  const KeyFile file;
  const auto keys = file.open();
  const std::string hash = keys->lookup_hash("ann");
  Keyring::create(file.path);
  keys->refresh();
  EXPECT_EQ(keys->lookup_hash("ann"), hash);
}

TEST(Keyring, LearnsOfARotationMadeElsewhere) {
  const KeyFile file;
  const auto here = file.open();
  const auto elsewhere = file.open();
  elsewhere->rotate().value();
  EXPECT_TRUE(here->verify("message", elsewhere->sign("message")));
  elsewhere->rotate().value();
  here->refresh();
  EXPECT_THAT(here->sign("message"), StartsWith("3."));
}

TEST(Keyring, RefusesToRotateADamagedFile) {
  const KeyFile file;
  const auto keys = file.open();
  replace_file(file.path, "damaged");
  EXPECT_FALSE(keys->rotate());
  EXPECT_EQ(read_file(file.path).value(), "damaged");
}

TEST(Keyring, OnlyItsOwnerCanReadTheFile) {
  const KeyFile file;
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  EXPECT_EQ(fs::status(file.path).permissions(), kPrivate);
  file.open()->rotate().value();
  EXPECT_EQ(fs::status(file.path).permissions(), kPrivate);
}

TEST(Keyring, RefusesAFileThatIsOpenToOthers) {
  for (const fs::perms extra : {fs::perms::group_read, fs::perms::others_write}) {
    const KeyFile file;
    fs::permissions(file.path, extra, fs::perm_options::add);
    const auto keys = Keyring::open(file.path);
    ASSERT_FALSE(keys);
    EXPECT_THAT(keys.error().message, HasSubstr("chmod 600"));
  }
}

TEST(Keyring, RefusesAFileCutAnywhere) {
  const KeyFile file;
  const std::string whole = read_file(file.path).value();
  for (std::size_t size = whole.size() - 1; size-- > 0;) {
    fs::resize_file(file.path, size);
    EXPECT_FALSE(Keyring::open(file.path)) << size;
  }
}

TEST(Keyring, ReadsAFileWithWindowsLineEnds) {
  const KeyFile file;
  const std::string tag = file.open()->sign("message");
  const std::string original = read_file(file.path).value();
  std::string saved;
  for (const char c : original) saved += c == '\n' ? "\r\n" : std::string(1, c);
  replace_file(file.path, saved);
  EXPECT_TRUE(file.open()->verify("message", tag));
}

}  // namespace
}  // namespace seamline
