#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace seamline {
inline namespace v1 {
namespace detail {
struct Rules;
}

// The owner's rules, in the format of seamline.toml. Immutable, cheap to copy and thread-safe.
class [[gnu::visibility("default")]] Policy {
 public:
  // The defaults.
  Policy();
  // These throw an Exception that names the line of each mistake.
  static Policy parse(std::string_view toml);
  static Policy load(const std::filesystem::path& file);

 private:
  friend class Guard;
  friend class MemoryStore;
  explicit Policy(std::shared_ptr<const detail::Rules> rules);

  std::shared_ptr<const detail::Rules> rules_;
};

}  // namespace v1
}  // namespace seamline
