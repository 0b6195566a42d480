#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "server/settings.h"

namespace seamline::server {

// Reads the bytes of a configuration file. Relative paths in it start at the folder of `file`. An
// error has one "FILE:LINE: what and how to fix it" line for each mistake.
Result<Settings> parse_config(std::string_view bytes, const std::filesystem::path& file);

// What `seamline init` writes. Every setting in it is commented out as "#key = value".
std::string_view starter_config();

// Every key and table that a file may hold, such as "tools.NAME.effect".
std::vector<std::string> config_keys();

}  // namespace seamline::server
