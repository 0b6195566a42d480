#pragma once

#include <optional>
#include <string>
#include <string_view>

// The standard alphabet, with padding.
namespace seamline {

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

}  // namespace seamline
