#pragma once

#include <toml++/toml.h>

#include <set>
#include <string>
#include <string_view>

#include "base/result.h"

namespace seamline::config {

// `name` is the file's, for messages.
Result<toml::table> parse_toml(std::string_view bytes, std::string_view name);

// The numbers of the lines that a value and all its parts stand on.
std::set<std::size_t> lines_of(const toml::node& node);

// These spell out what an editor would hide or strip: invisible characters and a line's last space.
std::string toml_string(std::string_view text);
std::string toml_key(std::string_view key);

}  // namespace seamline::config
