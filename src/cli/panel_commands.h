#pragma once

#include <string_view>

#include "cli/command.h"
#include "guard/core.h"

namespace seamline::cli {

// Notes for `seamline open` that the server listens at `url`, and says how to reach its panel.
void announce_panel(guard::Core& core, std::string_view url, bool personal,
                    const Terminal& terminal);

}  // namespace seamline::cli
