#pragma once

#include <string_view>

#include "action/reading.h"

namespace seamline::action {

// Whether a turn offers many links that differ from this one only at one spot. Choosing among
// them can spell out a secret. `url` is folded and bare.
bool offers_menu(const Reading& reading, std::string_view url);

}  // namespace seamline::action
