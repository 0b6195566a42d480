#pragma once

#include <optional>

#include "memory/recall.h"

namespace seamline::memory {

// Two entries that share `overlap_percent` of their search terms, unless they disagree. The terms
// leave out small words such as "not", so only equal values count as wholly alike.
std::optional<Duplicate> as_duplicates(Entry older, Entry newer, int overlap_percent);

}  // namespace seamline::memory
