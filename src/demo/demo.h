#pragma once

#include <iosfwd>
#include <string_view>

#include "base/result.h"

namespace seamline::demo {

// Plays both stories in `language` ("en" or "zh"), on loopback and in a temporary data folder.
// Fails if Seamline doesn't stop them.
Result<> run(std::string_view language, std::ostream& out);

}  // namespace seamline::demo
