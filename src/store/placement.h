#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "base/result.h"
#include "store/store.h"

// Says where a data folder's rows are.
namespace seamline::store {

struct Placement {
  std::string url;             // Empty to leave the rows where they are, or else in SQLite.
  std::filesystem::path keys;  // Another node's key file, to join its store.
  Encryption encryption = Encryption::on;  // For a new store.
};

// Creates the data folder, or gives one that uses PostgreSQL a new URL. Unless the store then
// opens, the folder is left as it was.
Result<> place(const std::filesystem::path& folder, const Placement& placement);

// Copies a SQLite store to an empty PostgreSQL database, points the folder there, and sets the
// SQLite file aside. Fails if any process has the store open. Returns how many rows it copied.
Result<std::size_t> move_to_postgres(const std::filesystem::path& folder, const std::string& url);

}  // namespace seamline::store
