#pragma once

#include <string_view>

#include "base/json.h"
#include "cli/command.h"
#include "guard/core.h"

namespace seamline::cli {

// Notes in the data folder where this process serves the panel, and returns that URL. Only a
// `serve` gives its `upstream`.
std::string record_panel(guard::Core& core, bool personal, std::string_view upstream);
// That note: `url`, `own_url`, `personal` and `upstream`.
Result<json::Document> last_served(const std::filesystem::path& data);

// Records the panel, and says how to reach it.
void announce_panel(guard::Core& core, std::string_view upstream, bool personal,
                    const Terminal& terminal);

}  // namespace seamline::cli
