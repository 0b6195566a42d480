#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "store/store.h"

namespace seamline::audit {

struct Head {
  std::int64_t seq = 0;
  std::string mac;
};

// A file outside the database that remembers how far each chain had grown, and so exposes a cut
// tail or a restored backup. Thread-safe.
class Checkpoints {
 public:
  struct Line {
    Owner owner;
    Head head;
  };
  struct Contents {
    std::vector<Line> lines;
    std::vector<std::string> problems;
  };

  explicit Checkpoints(store::Store& store) : store_(store) {}

  void note(const Owner& owner, const Head& head);
  // Appends what was noted since the last call. Call it every second or so, and before exit.
  void flush();
  // Read this before the database, which is then at least as new.
  Contents read() const;

 private:
  std::string render(const Line& line) const;
  Contents parse() const;
  void compact();

  store::Store& store_;
  std::mutex mutex_;
  std::map<Owner, Head> noted_;
  std::uintmax_t compact_at_ = std::uintmax_t{1} << 20;  // Bytes. Guarded by the folder's lock.
};

}  // namespace seamline::audit
