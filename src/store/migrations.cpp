#include "store/migrations.h"

#include <fmt/core.h>

#include <array>

namespace seamline::store {
namespace {

// What the first script makes. Each later one adds one, and a released one never changes.
constexpr std::size_t kFirstFormat = 8;

constexpr auto kSqliteScripts = std::to_array<std::string_view>({
#include "sqlite_migrations.inc"
});
constexpr auto kPostgresScripts = std::to_array<std::string_view>({
#include "postgres_migrations.inc"
});
static_assert(kSqliteScripts.size() == kPostgresScripts.size(), "write each migration for both");

}  // namespace

std::size_t newest_format() {
  return kFirstFormat + kSqliteScripts.size() - 1;
}

Result<std::span<const std::string_view>> migrations_from(std::size_t format, Backend backend) {
  const std::span<const std::string_view> all =
      backend == Backend::sqlite ? kSqliteScripts : kPostgresScripts;
  if (format == 0) return all;
  if (format >= kFirstFormat && format <= newest_format())
    return all.subspan(format - kFirstFormat + 1);
  return fail(ErrorKind::conflict,
              fmt::format("the database has format {}, and this Seamline knows formats {} to {}{}",
                          format, kFirstFormat, newest_format(),
                          format > kFirstFormat ? "; upgrade Seamline" : ""));
}

}  // namespace seamline::store
