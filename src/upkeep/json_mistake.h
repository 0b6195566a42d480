#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace seamline::upkeep {

struct JsonMistake {
  std::size_t offset = 0;
  std::string_view cause;  // Empty if the parser in base says it as well.
};

// Where a text stops being JSON or repeats a key, which the parser in base cannot tell.
std::optional<JsonMistake> find_json_mistake(std::string_view text, std::size_t max_depth);

}  // namespace seamline::upkeep
