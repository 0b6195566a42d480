#pragma once

#include <span>
#include <string>
#include <string_view>

namespace seamline::text {

// The choice that `word` most likely is a slip for; empty if none is close.
std::string_view nearest(std::string_view word, std::span<const std::string_view> choices);

// `did you mean "b"?`, or `use a, b or c` if no choice is close. It ends an error message.
std::string suggest(std::string_view word, std::span<const std::string_view> choices);

}  // namespace seamline::text
