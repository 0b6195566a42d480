#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "action/vocabulary.h"
#include "base/lru_cache.h"

namespace seamline::action {

// What one text with authority asks for.
struct Wishes {
  Senses verbs;
  std::vector<std::string> topics;  // Sorted.
  std::vector<double> amounts;      // Sorted.
  bool defers = false;              // It says to do what some other text says.
  bool wants_links = false;
};

// Every request repeats the user's turns, so each is read once. Thread-safe.
class KnownWishes {
 public:
  std::shared_ptr<const Wishes> of(std::string_view text);

 private:
  LruCache<std::string, const Wishes> by_text_{std::size_t{16} << 20U};
};

// Sorted. Small numbers are everywhere, so they are left out.
std::vector<double> amounts_in(std::string_view text);

}  // namespace seamline::action
