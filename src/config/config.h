#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "config/settings.h"

namespace seamline::config {

// Reads the bytes of a configuration file. Relative paths in it start at the folder of `file`. An
// error has one "FILE:LINE: what and how to fix it" line for each mistake.
Result<Settings> parse_config(std::string_view bytes, const std::filesystem::path& file);

// A file read on top of another: tables are merged, and its values and lists replace the other's.
struct Overlay {
  Settings settings;
  std::vector<std::string> inherited;  // The keys that only the other has, such as "gate.level".
};
// `base` must be a valid configuration.
Result<Overlay> parse_config_over(std::string_view base, std::string_view bytes,
                                  const std::filesystem::path& file);

// The text of a valid configuration, less these top-level tables and the comments on them.
Result<std::string> without_tables(std::string_view bytes,
                                   const std::vector<std::string_view>& names);

// What `seamline init` writes. Every setting in it is commented out as "#key = value".
std::string_view starter_config();

// Every key and table that a file may hold, such as "tools.NAME.effect".
std::vector<std::string> config_keys();

}  // namespace seamline::config
