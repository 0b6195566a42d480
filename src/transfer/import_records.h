#pragma once

#include "base/json.h"
#include "transfer/import_scope.h"

// What one object of a file says, in each format.
namespace seamline::transfer {

struct ImportRecord {
  ImportFormat format = ImportFormat::seamline;
  std::vector<ImportItem> items;  // Without their lines.
  bool has_metadata = false;      // Which isn't imported.
};

// `outer` is what the holder of its list says.
Result<ImportRecord> read_record(json::Value record, const ImportScope& outer);

}  // namespace seamline::transfer
