#include "store/migrations.h"

#include <array>

namespace seamline::store {

std::span<const std::string_view> migrations() {
  static constexpr auto kScripts = std::to_array<std::string_view>({
#include "migrations.inc"
  });
  return kScripts;
}

}  // namespace seamline::store
