#pragma once

#include <cstddef>
#include <filesystem>

namespace seamline::store {

// Keeps one process's checkpoint apart from another's write. Up to 3.51.2, SQLite can lose commits
// if the two overlap: sqlite.org/wal.html#walresetbug. It locks the write-ahead log's file, which
// SQLite itself never locks, and which exists while the database is open. For one thread at a time.
class WalLock {
 public:
  explicit WalLock(const std::filesystem::path& database);
  ~WalLock();
  WalLock(const WalLock&) = delete;
  WalLock& operator=(const WalLock&) = delete;

  // Throws if another process keeps it for too long.
  void lock() const;
  void unlock() const;
  // Of the file system.
  std::size_t free_bytes() const;

 private:
  int descriptor_;
};

}  // namespace seamline::store
