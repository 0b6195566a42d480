#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace seamline::upkeep {

// The offset at which a text stops being JSON, which the parser in base cannot tell. Nothing if its
// syntax is right.
std::optional<std::size_t> find_json_mistake(std::string_view text, std::size_t max_depth);

}  // namespace seamline::upkeep
