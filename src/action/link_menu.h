#pragma once

#include <string_view>

#include "tools/reading.h"

namespace seamline::action {

// Whether a turn offers many links that differ from this one only at one spot. Choosing among
// them can spell out a secret. `url` is folded and bare.
bool offers_menu(const tools::Reading& reading, std::string_view url);

}  // namespace seamline::action
