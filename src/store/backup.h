#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>

#include "store/placement.h"
#include "store/store.h"

// A backup is a SQLite data folder, whichever database it was taken from. Both functions need a
// destination that is missing or empty, and leave nothing in it if they fail.
namespace seamline::store {

// Looks at a finished copy, as a data folder, before it is put in place. An error discards it.
using Inspect = std::function<Result<>(const std::filesystem::path&)>;

enum class BackupKeys : std::uint8_t { included, left_out };

// Copies the store as it is at one moment, while servers go on writing. Returns how many rows.
Result<std::size_t> back_up(Store& store, const std::filesystem::path& destination, BackupKeys keys,
                            const Inspect& inspect);

// Makes a data folder from a backup, which it only reads. `placement.keys` is for a backup that has
// none.
Result<> restore(const std::filesystem::path& backup, const std::filesystem::path& destination,
                 const Placement& placement, const Inspect& inspect);

}  // namespace seamline::store
