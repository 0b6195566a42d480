#pragma once

#include <vector>

#include "upkeep/import.h"

namespace seamline::upkeep {

// Writes a file's items, and says what each did, in the file's order. After an error, which names
// the line, the caller must drop the transaction.
Result<std::vector<ImportChange>> write_items(guard::Core& core, store::Transaction& transaction,
                                              const ImportRequest& request, const ImportFile& file);

}  // namespace seamline::upkeep
