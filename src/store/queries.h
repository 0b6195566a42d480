#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/keyring.h"
#include "store/database.h"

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
// Both are empty if there is none.
std::string newest_user_key(Reader& reader, const Owner& owner);
std::string wrapped_user_key(Reader& reader, std::string_view id);

}  // namespace seamline::store::queries
