#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

// TOML as plain values that know their lines.
namespace seamline::server::config {

struct Item {
  enum class Kind : std::uint8_t { table, list, text, integer, decimal, boolean, other };

  Kind kind = Kind::table;
  std::string key;  // Empty for a list's element.
  std::size_t line = 0;
  std::size_t last_line = 0;  // A table under a [header] ends on that line.
  std::string text;
  std::int64_t number = 0;  // 0 or 1 for a boolean.
  double decimal = 0;
  std::vector<Item> children;

  const Item* find(std::string_view name) const;
};

// `name` is the file's, for messages.
Result<Item> parse_toml(std::string_view bytes, std::string_view name);

// These spell out what an editor would hide or strip: invisible characters and a line's last space.
std::string toml_string(std::string_view text);
std::string toml_key(std::string_view key);

}  // namespace seamline::server::config
