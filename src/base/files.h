#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/result.h"

namespace seamline {

Result<std::string> read_file(const std::filesystem::path& path);

// These create files that only their owner can read, return once the bytes are on disk, and throw
// std::system_error. A replaced file is never seen half-written.
void replace_file(const std::filesystem::path& path, std::string_view bytes);
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

// An exclusive lock on a folder, shared with other processes, held until destruction.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace seamline
