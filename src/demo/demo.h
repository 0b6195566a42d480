#pragma once

#include <functional>
#include <iosfwd>
#include <string_view>

#include "base/result.h"

namespace seamline::demo {

// Plays both stories in `language` ("en" or "zh"), on loopback and in a temporary data folder.
// Fails if Seamline doesn't stop them. With `wait`, it leaves their requests undecided, prints
// links to the panel, and serves until `wait` returns.
Result<> run(std::string_view language, std::ostream& out, const std::function<void()>& wait = {});

}  // namespace seamline::demo
