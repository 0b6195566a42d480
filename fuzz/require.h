#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

// Aborts, so that libFuzzer keeps the input.
#define REQUIRE(invariant)                                                         \
  do {                                                                             \
    if (!(invariant)) {                                                            \
      std::fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #invariant); \
      std::abort();                                                                \
    }                                                                              \
  } while (false)

namespace seamline::fuzz {

// The input in pieces of 1 to 7 bytes, whose sizes follow from its own bytes.
inline std::vector<std::string_view> pieces_of(std::string_view input) {
  std::vector<std::string_view> pieces;
  while (!input.empty()) {
    pieces.push_back(
        input.substr(0, 1 + ((static_cast<unsigned char>(input[0]) + input.size()) % 7)));
    input.remove_prefix(pieces.back().size());
  }
  return pieces;
}

}  // namespace seamline::fuzz
