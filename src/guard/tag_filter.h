#pragma once

#include <string>
#include <string_view>

namespace seamline::guard {

// Removes our own tags from an answer, since models imitate what they are shown.
class TagFilter {
 public:
  // Each returns the text that can be released.
  std::string feed(std::string_view piece);
  std::string finish();

 private:
  std::string held_;
};

}  // namespace seamline::guard
