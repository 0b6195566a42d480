#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace seamline::transfer {

struct JsonMistake {
  std::size_t offset = 0;
  std::string_view cause;  // Empty if the parser in base says it as well.
};

// Where and why a text stops being JSON. `sound_bytes` is from json::Document::parse.
JsonMistake find_json_mistake(std::string_view text, std::optional<std::size_t> sound_bytes);

}  // namespace seamline::transfer
