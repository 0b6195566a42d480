#include "store/queries.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/fields.h"

namespace seamline::store::queries {
namespace {

std::string first_bytes(Reader& reader, std::string_view sql, Parameters parameters) {
  std::string bytes;
  reader.query(sql, parameters, [&](const Row& row) { bytes = row.bytes(0); });
  return bytes;
}

Column::Type type_of(const Table& table, std::string_view column) {
  return std::ranges::find(table.columns, column, &Column::name)->type;
}

Parameter as_parameter(Column::Type type, std::string_view bytes) {
  return type == Column::Type::blob ? Parameter(Blob{bytes}) : Parameter(bytes);
}

// The WHERE clause that finds the cell's row. Adds its parameters.
std::string where(const Cell& cell, std::vector<Parameter>& parameters) {
  parameters.emplace_back(cell.owner);
  std::string clause = fmt::format("WHERE owner = ${}", parameters.size());
  for (std::size_t index = 0; index < cell.key.size(); ++index) {
    const std::string& name = cell.table->primary_key[index];
    const auto* bytes = std::get_if<std::string>(&cell.key[index]);
    parameters.push_back(bytes != nullptr ? as_parameter(type_of(*cell.table, name), *bytes)
                                          : Parameter(std::get<std::int64_t>(cell.key[index])));
    clause += fmt::format(" AND {} = ${}", name, parameters.size());
  }
  return clause;
}

}  // namespace

bool Setting::is_signed_by(const Keyring& keys) const {
  return keys.verify(pack("setting", name, value), anchor);
}

std::optional<Setting> setting(Reader& reader, std::string_view name) {
  std::optional<Setting> found;
  reader.query("SELECT value, anchor FROM store_settings WHERE name = $1", {name},
               [&](const Row& row) {
                 found = {std::string(name), std::string(row.bytes(0)), std::string(row.bytes(1))};
               });
  return found;
}

void save_setting(Transaction& transaction, const Keyring& keys, std::string_view name,
                  std::string_view value) {
  transaction.execute(
      "INSERT INTO store_settings (name, value, anchor) VALUES ($1, $2, $3) "
      "ON CONFLICT (name) DO UPDATE SET value = $2, anchor = $3",
      {name, value, keys.sign(pack("setting", name, value))});
}

void insert_user_key(Transaction& transaction, const Owner& owner, std::string_view id,
                     std::string_view wrapped) {
  transaction.enqueue("INSERT INTO user_keys (id, owner, wrapped) VALUES ($1, $2, $3)",
                      {id, owner, Blob{wrapped}});
}

std::string newest_user_key(Reader& reader, const Owner& owner) {
  return first_bytes(
      reader, "SELECT id FROM user_keys WHERE owner = $1 ORDER BY position DESC LIMIT 1", {owner});
}

std::string wrapped_user_key(Reader& reader, std::string_view id) {
  return first_bytes(reader, "SELECT wrapped FROM user_keys WHERE id = $1", {id});
}

void update_user_key(Transaction& transaction, std::string_view id, std::string_view wrapped) {
  transaction.enqueue("UPDATE user_keys SET wrapped = $2 WHERE id = $1", {id, Blob{wrapped}});
}

void delete_user_key(Transaction& transaction, std::string_view id) {
  transaction.enqueue("DELETE FROM user_keys WHERE id = $1", {id});
}

std::map<std::string, Owner> owners_of_user_keys(Reader& reader) {
  std::map<std::string, Owner> owners;
  reader.query("SELECT id, owner FROM user_keys", {},
               [&](const Row& row) { owners.emplace(row.bytes(0), Owner(row.bytes(1))); });
  return owners;
}

bool has_rows(Reader& reader, std::string_view table) {
  return reader.integer(fmt::format("SELECT 1 FROM {} LIMIT 1", table), {}) == 1;
}

std::size_t copy_rows(Reader& from, Transaction& to, const Table& table, std::string_view clauses,
                      Parameters parameters) {
  std::vector<std::string> names;
  std::vector<std::string> places;
  for (const Column& column : table.columns) {
    names.push_back(column.name);
    places.push_back(fmt::format("${}", names.size()));
  }
  const std::string insert = fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name,
                                         fmt::join(names, ", "), fmt::join(places, ", "));
  std::size_t rows = 0;
  std::vector<Parameter> values;
  from.query(fmt::format("SELECT {} FROM {} {}", fmt::join(names, ", "), table.name, clauses),
             parameters, [&](const Row& row) {
               values.clear();
               for (int index = 0; const Column& column : table.columns) {
                 values.push_back(column.type == Column::Type::integer
                                      ? Parameter(row.integer(index))
                                      : as_parameter(column.type, row.bytes(index)));
                 ++index;
               }
               to.enqueue(insert, values);
               ++rows;
             });
  return rows;
}

void write_and_delete(Transaction& transaction, std::size_t bytes) {
  const std::string name = random_id("probe");
  // PostgreSQL would compress anything but random text.
  transaction.execute("INSERT INTO store_settings (name, value, anchor) VALUES ($1, $2, '')",
                      {name, to_hex(random_bytes(bytes / 2))});
  transaction.execute("DELETE FROM store_settings WHERE name = $1", {name});
}

void continue_numbering(Transaction& transaction, const Table& table) {
  const std::string& key = table.primary_key.front();
  if (table.primary_key.size() > 1 || type_of(table, key) != Column::Type::integer) return;
  transaction.enqueue(fmt::format("SELECT setval(pg_get_serial_sequence($1, $2), max({})) FROM {}",
                                  key, table.name),
                      {table.name, key});
}

void each_cell(Reader& reader, const Table& table,
               const std::function<void(Cell, std::string_view)>& visit) {
  if (!table.has("owner")) return;
  for (const Column& column : table.columns) {
    if (!column.is_encoded()) continue;
    const std::string sql = fmt::format("SELECT substr({}, 1, 32), owner, {} FROM {}", column.name,
                                        fmt::join(table.primary_key, ", "), table.name);
    reader.query(sql, {}, [&](const Row& row) {
      Cell cell{&table, &column, Owner(row.bytes(1))};
      for (int index = 2; const std::string& name : table.primary_key) {
        if (type_of(table, name) == Column::Type::integer) {
          cell.key.emplace_back(row.integer(index++));
        } else {
          cell.key.emplace_back(std::string(row.bytes(index++)));
        }
      }
      visit(std::move(cell), row.bytes(0));
    });
  }
}

std::string body_of(Reader& reader, const Cell& cell) {
  std::vector<Parameter> parameters;
  const std::string clause = where(cell, parameters);
  return first_bytes(
      reader, fmt::format("SELECT {} FROM {} {}", cell.column->name, cell.table->name, clause),
      parameters);
}

void set_body(Transaction& transaction, const Cell& cell, std::string_view body) {
  std::vector<Parameter> parameters{Blob{body}};
  const std::string clause = where(cell, parameters);
  transaction.enqueue(
      fmt::format("UPDATE {} SET {} = $1 {}", cell.table->name, cell.column->name, clause),
      parameters);
}

}  // namespace seamline::store::queries
