#pragma once

#include <span>
#include <string_view>

namespace seamline::store {

// The script at index n takes the schema from format n to n + 1. A released one never changes.
std::span<const std::string_view> migrations();

}  // namespace seamline::store
