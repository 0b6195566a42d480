#include "store/schema.h"

#include <algorithm>

#include "store/migrations.h"
#include "store/sqlite_connection.h"

namespace seamline::store {
namespace {

Column::Type type_named(std::string_view name) {
  if (name == "INTEGER") return Column::Type::integer;
  return name == "BLOB" ? Column::Type::blob : Column::Type::text;
}

Table describe(Reader& reader, std::string_view name) {
  Table table{std::string(name)};
  reader.query("SELECT name, type FROM pragma_table_info($1)", {name}, [&](const Row& row) {
    table.columns.push_back({std::string(row.bytes(0)), type_named(row.bytes(1))});
  });
  reader.query("SELECT name FROM pragma_table_info($1) WHERE pk > 0 ORDER BY pk", {name},
               [&](const Row& row) { table.primary_key.emplace_back(row.bytes(0)); });
  return table;
}

}  // namespace

bool Table::has(std::string_view column) const {
  return std::ranges::find(columns, column, &Column::name) != columns.end();
}

void create_tables(SqliteConnection& blank) {
  const auto scripts = migrations_from(0, Backend::sqlite).value();
  for (const std::string_view script : scripts) blank.run_script(std::string(script));
}

std::span<const Table> tables() {
  static const std::vector<Table> all = [] {
    SqliteConnection blank(":memory:");
    create_tables(blank);
    std::vector<Table> found;
    blank.query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
                {}, [&](const Row& row) { found.push_back(describe(blank, row.bytes(0))); });
    return found;
  }();
  return all;
}

}  // namespace seamline::store
