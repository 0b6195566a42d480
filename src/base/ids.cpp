#include "base/ids.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"

namespace seamline {

std::string random_id(std::string_view prefix) {
  return fmt::format("{}_{}", prefix, to_hex(random_bytes(10)));
}

Result<> check_name(std::string_view what, std::string_view name) {
  constexpr std::size_t kMaxBytes = 256;
  const bool has_control =
      std::ranges::any_of(name, [](unsigned char c) { return c < 0x20 || c == 0x7f; });
  if (name.empty() || name.size() > kMaxBytes || has_control || !text::is_utf8(name)) {
    return fail(ErrorKind::invalid,
                fmt::format("{} must be 1 to {} bytes of UTF-8 text, without control characters",
                            what, kMaxBytes));
  }
  return {};
}

Result<UserName> parse_user_name(std::string_view name) {
  return check_name("a user's name", name).map([&] { return UserName(name); });
}

}  // namespace seamline
