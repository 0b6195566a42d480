#include "store/migrations.h"

#include <array>

namespace seamline::store {

std::span<const std::string_view> migrations() {
  static constexpr auto kScripts = std::to_array<std::string_view>({
#include "migrations/001_audit_and_access.sql.inc"
      ,
#include "migrations/002_history.sql.inc"
      ,
#include "migrations/003_memory.sql.inc"
  });
  return kScripts;
}

}  // namespace seamline::store
