#pragma once

#include <vector>

#include "cli/command.h"
#include "scan/scan.h"

// The options with which commands narrow down the ledger.
namespace seamline::cli {

// `own`, then --user, --since, --until, --data and --config.
std::vector<Option> with_bounds(std::vector<Option> own);
// Reads those, and --conversation, --origin and --tool.
Result<scan::Filter> bounds_of(const Arguments& arguments);

}  // namespace seamline::cli
