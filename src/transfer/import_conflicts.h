#pragma once

#include <span>
#include <vector>

#include "transfer/import.h"
#include "transfer/services.h"

namespace seamline::transfer {

// An import retires nothing for what it says, so it notes each memory that it writes beside one
// that contradicts it. `changes[n]` is what became of `items[n]`.
void note_conflicts(const Services& services, store::Reader& reader, const UserName& user,
                    std::span<const ImportItem* const> items, std::span<ImportChange> changes);

}  // namespace seamline::transfer
