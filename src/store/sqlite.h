#pragma once

#include <filesystem>
#include <memory>

#include "base/result.h"
#include "store/database.h"

namespace seamline::store {

// Creates the file if it is missing, and brings its schema up to date. Fails if a newer Seamline
// wrote it. The caller keeps other processes from opening it meanwhile.
Result<std::unique_ptr<Database>> open_sqlite(const std::filesystem::path& file);

}  // namespace seamline::store
