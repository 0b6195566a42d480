#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/keyring.h"
#include "store/database.h"
#include "store/schema.h"

namespace seamline::store::queries {

// "on" or "off". Every store has it, so its anchor also shows whether a key file is this store's.
inline constexpr std::string_view kEncryption = "encryption";

struct Setting {
  std::string name;
  std::string value;
  std::string anchor;

  bool is_signed_by(const Keyring& keys) const;
};

std::optional<Setting> setting(Reader& reader, std::string_view name);
void save_setting(Transaction& transaction, const Keyring& keys, std::string_view name,
                  std::string_view value);

void insert_user_key(Transaction& transaction, const Owner& owner, std::string_view id,
                     std::string_view wrapped);
void update_user_key(Transaction& transaction, std::string_view id, std::string_view wrapped);
void delete_user_key(Transaction& transaction, std::string_view id);
// By id.
std::map<std::string, Owner> owners_of_user_keys(Reader& reader);
// Both are empty if there is none.
std::string newest_user_key(Reader& reader, const Owner& owner);
std::string wrapped_user_key(Reader& reader, std::string_view id);

bool has_rows(Reader& reader, std::string_view table);
// Copies the rows of the table that pass `clauses` as they are, and returns how many there were.
std::size_t copy_rows(Reader& from, Transaction& to, const Table& table,
                      std::string_view clauses = {}, Parameters parameters = {});
// Leaves no row, but takes the room for one of so many bytes.
void write_and_delete(Transaction& transaction, std::size_t bytes);
// On PostgreSQL, makes new rows' numbers follow those that were copied in.
void continue_numbering(Transaction& transaction, const Table& table);

// One encoded column of one row.
struct Cell {
  const Table* table = nullptr;
  const Column* column = nullptr;
  Owner owner;
  std::vector<std::variant<std::int64_t, std::string>> key;  // The row's primary key.
};

// Visits each encoded cell of the table with the first bytes of its body.
void each_cell(Reader& reader, const Table& table,
               const std::function<void(Cell, std::string_view)>& visit);
// Empty if the row is gone.
std::string body_of(Reader& reader, const Cell& cell);
void set_body(Transaction& transaction, const Cell& cell, std::string_view body);

}  // namespace seamline::store::queries
