#include "store/postgres_schema.h"

#include <fmt/core.h>

#include "store/migrations.h"
#include "store/schema.h"

namespace seamline::store {
namespace {

// The planner's statistics would keep samples of users' text after their erasure.
void keep_blobs_out_of_statistics(PostgresConnection& connection) {
  std::string script;
  for (const Table& table : tables()) {
    for (const Column& column : table.columns) {
      if (column.type != Column::Type::blob) continue;
      script += fmt::format("ALTER TABLE {} ALTER {} SET STATISTICS 0;", table.name, column.name);
    }
  }
  connection.run_script(script);
}

}  // namespace

Result<> update_schema(PostgresConnection& connection) {
  connection.begin("BEGIN ISOLATION LEVEL READ COMMITTED");
  connection.run_script(
      "SET LOCAL lock_timeout = 0; "
      "SELECT pg_advisory_xact_lock(hashtext('seamline'), hashtext(current_schema())); "
      "CREATE TABLE IF NOT EXISTS store_format (format BIGINT PRIMARY KEY)");
  const auto format =
      static_cast<std::size_t>(connection.integer("SELECT max(format) FROM store_format", {}));
  const auto scripts = migrations_from(format, Backend::postgres);
  if (!scripts) return fail(scripts.error());
  if (!scripts->empty()) {
    for (const std::string_view script : *scripts) connection.run_script(std::string(script));
    keep_blobs_out_of_statistics(connection);
    connection.enqueue("INSERT INTO store_format VALUES ($1)", {newest_format()});
  }
  connection.commit();
  return {};
}

}  // namespace seamline::store
