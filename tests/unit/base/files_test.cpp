#include "base/files.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/file.h>
#include <unistd.h>

#include "support/temp_folder.h"

namespace seamline {
namespace {

TEST(Files, AreReplacedAndAppendedTo) {
  const testing::TempFolder folder;
  const auto file = folder.path() / "file";
  replace_file(file, "a longer first text");
  replace_file(file, "second");
  append_to_file(file, std::string(40'000, '\0'));
  EXPECT_EQ(read_file(file).value(), "second" + std::string(40'000, '\0'));
}

TEST(Files, AFailureNamesTheFile) {
  const testing::TempFolder folder;
  const auto read = read_file(folder.path() / "absent");
  ASSERT_FALSE(read);
  EXPECT_THAT(read.error().message, ::testing::HasSubstr("absent"));
  EXPECT_FALSE(read_file(folder.path()));
  EXPECT_THROW(replace_file(folder.path() / "absent" / "file", ""), std::system_error);
}

TEST(FolderLock, KeepsOthersOutUntilItEnds) {
  const testing::TempFolder folder;
  const int other = ::open(folder.path().c_str(), O_RDONLY);
  {
    const FolderLock lock(folder.path());
    EXPECT_NE(::flock(other, LOCK_EX | LOCK_NB), 0);
  }
  EXPECT_EQ(::flock(other, LOCK_EX | LOCK_NB), 0);
  ::close(other);
}

}  // namespace
}  // namespace seamline
