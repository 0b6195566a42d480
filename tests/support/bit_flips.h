#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace seamline::testing {

// Every string that differs from `bytes` in one bit.
inline std::vector<std::string> bit_flips(std::string_view bytes) {
  std::vector<std::string> flips;
  for (std::size_t bit = 0; bit < bytes.size() * 8; ++bit) {
    char& byte = flips.emplace_back(bytes)[bit / 8];
    byte = static_cast<char>(byte ^ (1 << (bit % 8)));
  }
  return flips;
}

}  // namespace seamline::testing
