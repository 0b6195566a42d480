#include "base/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace seamline {
namespace {

[[noreturn]] void throw_errno(const std::filesystem::path& path) {
  throw std::system_error(errno, std::generic_category(), path.string());
}

int open_or_throw(const std::filesystem::path& path, int flags) {
  const int descriptor = ::open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) throw_errno(path);
  return descriptor;
}

class OpenFile {
 public:
  OpenFile(std::filesystem::path path, int flags)
      : path_(std::move(path)), descriptor_(open_or_throw(path_, flags)) {}
  ~OpenFile() { ::close(descriptor_); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  std::string read_all() const {
    std::string bytes;
    std::array<char, 16384> buffer{};
    while (const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size())) {
      if (count < 0) throw_errno(path_);
      bytes.append(buffer.data(), static_cast<std::size_t>(count));
    }
    return bytes;
  }

  void write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
      if (count < 0) throw_errno(path_);
      bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    sync();
  }

  void sync() const {
    if (::fsync(descriptor_) != 0) throw_errno(path_);
  }

 private:
  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace

Result<std::string> read_file(const std::filesystem::path& path) {
  try {
    return OpenFile(path, O_RDONLY).read_all();
  } catch (const std::system_error& error) {
    return fail(ErrorKind::not_found, fmt::format("cannot read {}", error.what()));
  }
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  const auto draft = std::filesystem::path(path).concat(".new");
  OpenFile(draft, O_WRONLY | O_CREAT | O_TRUNC).write_all(bytes);
  std::filesystem::rename(draft, path);
  OpenFile(std::filesystem::absolute(path).parent_path(), O_RDONLY).sync();
}

void append_to_file(const std::filesystem::path& path, std::string_view bytes) {
  OpenFile(path, O_WRONLY | O_CREAT | O_APPEND).write_all(bytes);
}

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open_or_throw(folder, O_RDONLY)) {
  while (::flock(descriptor_, LOCK_EX) != 0) {
    if (errno == EINTR) continue;
    const int cause = errno;
    ::close(descriptor_);
    throw std::system_error(cause, std::generic_category(), folder.string());
  }
}

FolderLock::~FolderLock() {
  ::close(descriptor_);
}

}  // namespace seamline
