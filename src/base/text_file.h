#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace seamline::text {

// The text of a file that a person saved: no byte-order mark, and "\n" for each "\r\n". Any
// encoding but UTF-8 is refused, in a message that starts with `name` and the line.
Result<std::string> decode_file(std::string_view bytes, std::string_view name);

}  // namespace seamline::text
