#pragma once

#include <optional>

#include "recall/recall.h"

namespace seamline::recall {

// Two entries that share `overlap_percent` of their search terms, unless they disagree. The terms
// leave out small words such as "not", so only equal values count as wholly alike.
std::optional<Duplicate> as_duplicates(memory::Entry older, memory::Entry newer,
                                       int overlap_percent);

}  // namespace seamline::recall
