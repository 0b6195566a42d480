#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "history/turn.h"

namespace seamline::guard {

// The memories that an answer used: those whose id it gives, and those whose words it repeats.
std::vector<const history::Note*> find_cited(std::span<const history::Note* const> memories,
                                             std::string_view question, std::string_view answer);

}  // namespace seamline::guard
