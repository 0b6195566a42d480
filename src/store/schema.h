#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace seamline::store {

struct Column {
  enum class Type : std::uint8_t { integer, text, blob };

  std::string name;
  Type type = Type::text;

  // Whether it holds what Codec wrote for the row's owner.
  bool is_encoded() const { return name == "body" || name.ends_with("_body"); }
};

struct Table {
  std::string name;
  std::vector<Column> columns;
  std::vector<std::string> primary_key;

  bool has(std::string_view column) const;
};

class SqliteConnection;
void create_tables(SqliteConnection& blank);

// What the migrations create, so that copying, encrypting and erasing cover every table.
std::span<const Table> tables();

}  // namespace seamline::store
