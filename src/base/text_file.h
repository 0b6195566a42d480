#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace seamline::text {

// The text of a file that a person saved: no byte-order mark, and "\n" for each "\r\n". It
// takes UTF-8, and UTF-16 with a mark. A refusal starts with `name` and the line.
Result<std::string> decode_file(std::string_view bytes, std::string_view name);

}  // namespace seamline::text
