#include "store/wal_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <system_error>
#include <thread>

namespace seamline::store {

WalLock::WalLock(const std::filesystem::path& database)
    : descriptor_(::open(std::filesystem::canonical(database).concat("-wal").c_str(),
                         O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0)
    throw std::system_error(errno, std::generic_category(), "the database's log");
}

WalLock::~WalLock() {
  ::close(descriptor_);
}

void WalLock::lock() const {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK || std::chrono::steady_clock::now() > deadline)
      throw std::system_error(errno, std::generic_category(), "the database is locked");
    std::this_thread::sleep_for(500us);
  }
}

void WalLock::unlock() const {
  ::flock(descriptor_, LOCK_UN);
}

std::size_t WalLock::free_bytes() const {
  struct statvfs disk{};
  const bool is_known = ::fstatvfs(descriptor_, &disk) == 0 && disk.f_blocks > 0;
  return is_known ? disk.f_bavail * disk.f_frsize : SIZE_MAX;
}

}  // namespace seamline::store
