#pragma once

#include <vector>

#include "transfer/import.h"
#include "transfer/services.h"

namespace seamline::transfer {

// Writes a file's items, and says what each did, in the file's order. After an error, which names
// the line, the caller must drop the transaction.
Result<std::vector<ImportChange>> write_items(const Services& services,
                                              store::Transaction& transaction,
                                              const ImportRequest& request, const ImportFile& file);

}  // namespace seamline::transfer
