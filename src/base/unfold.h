#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::text {

// For spans of fold(text), in order and not overlapping: the spans of `text` that they came from.
std::vector<Span> unfold(std::string_view text, std::vector<Span> spans);

}  // namespace seamline::text
