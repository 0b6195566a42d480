#pragma once

#include <string_view>

// The files of a data folder.
namespace seamline::store {

inline constexpr std::string_view kKeyFile = "keys";
inline constexpr std::string_view kCheckpointFile = "checkpoints";
inline constexpr std::string_view kSqliteFile = "seamline.db";
// Holds a PostgreSQL URL. Where it exists, the SQLite file is not used.
inline constexpr std::string_view kUrlFile = "database";
inline constexpr std::string_view kMigratedFile = "seamline.db.migrated";

// The first byte of what Codec writes.
inline constexpr char kPlainBody = '\x01';
inline constexpr char kEncryptedBody = '\x02';

}  // namespace seamline::store
