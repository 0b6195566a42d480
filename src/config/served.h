#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

// Which configuration a server last read on a data folder. Whatever else opens the folder follows
// it, so that no way in has weaker rules.
namespace seamline::config {

struct Served {
  std::string digest;
  std::filesystem::path file;  // Empty if the server had none.

  bool had(std::string_view bytes) const;
};

void record_served(const std::filesystem::path& data, const std::filesystem::path& file,
                   std::string_view bytes);
// Empty if no server has run there. Throws if the record is damaged.
std::optional<Served> read_served(const std::filesystem::path& data);
// Fails if the file is gone. `advice` says how to name another.
Result<> check_present(const Served& served, const std::filesystem::path& data,
                       std::string_view advice);

}  // namespace seamline::config
