#pragma once

#include <array>
#include <cstdint>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "transfer/import_file.h"
#include "transfer/services.h"

namespace seamline::transfer {

// `merge` leaves alone what the file lacks, and what has changed since it was exported. `replace`
// makes the user's memories what the file says.
enum class ImportMode : std::uint8_t { merge, replace };
constexpr auto names_of(ImportMode /*unused*/) {
  return std::to_array<std::string_view>({"merge", "replace"});
}

struct ImportRequest {
  access::Principal by;  // The user or an admin.
  UserName user;
  ImportMode mode = ImportMode::merge;
  bool apply = false;
  bool confirm = false;  // The person vouches for every value that is written.
  std::string reason;
  std::string preview_id;  // If given, the import fails as `stale` unless it does just that.
  std::stop_token stop;
};

// `skip` is in the file and isn't applied. `keep` isn't in the file and stays.
enum class ImportEffect : std::uint8_t { add, change, remove, unchanged, skip, keep, blocked };
constexpr auto names_of(ImportEffect /*unused*/) {
  return std::to_array<std::string_view>(
      {"add", "change", "delete", "unchanged", "skip", "keep", "blocked"});
}

struct ImportChange {
  ImportEffect effect = ImportEffect::unchanged;
  std::size_t line = 0;  // 0 for what the file lacks.
  MemoryId id;
  std::string name_space;
  std::string key;
  std::string old_value = "null";  // Both are JSON.
  std::string new_value = "null";
  std::vector<ImportNote> notes;

  // The notes in one line.
  std::string note() const;
};

enum class ImportStatus : std::uint8_t { previewed, applied, unchanged, blocked };
constexpr auto names_of(ImportStatus /*unused*/) {
  return std::to_array<std::string_view>({"previewed", "applied", "unchanged", "blocked"});
}

struct ImportReport {
  ImportStatus status = ImportStatus::previewed;
  ImportFormat format = ImportFormat::seamline;
  std::vector<ImportChange> changes;
  std::vector<ImportNote> notes;
  std::string preview_id;
  std::string snapshot_id;  // Of the memories just before an import that was applied.

  std::size_t count(ImportEffect effect) const;
};

// Sends each memory through the write gate, and stores all or none. Nothing is stored for a
// preview, after an error, or if the gate blocks anything.
Result<ImportReport> import_memories(const Services& services, const ImportRequest& request,
                                     const ImportFile& file);

json::Object to_json(const ImportReport& report);

}  // namespace seamline::transfer
