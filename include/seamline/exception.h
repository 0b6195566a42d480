#pragma once

#include <stdexcept>
#include <string>

namespace seamline {
inline namespace v1 {

// What the API throws for a request that it refuses. what() says what was wrong and what to do. A
// failing disk or database throws another std::exception.
class [[gnu::visibility("default")]] Exception : public std::runtime_error {
 public:
  Exception(std::string code, const std::string& message);

  // A stable name, such as "invalid", "forbidden", "not_found" or "stale".
  const std::string& code() const noexcept;

 private:
  std::string code_;
};

}  // namespace v1
}  // namespace seamline
