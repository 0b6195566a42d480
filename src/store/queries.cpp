#include "store/queries.h"

#include "base/fields.h"

namespace seamline::store::queries {
namespace {

std::string first_bytes(Reader& reader, std::string_view sql, Parameters parameters) {
  std::string bytes;
  reader.query(sql, parameters, [&](const Row& row) { bytes = row.bytes(0); });
  return bytes;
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

}  // namespace seamline::store::queries
