#include <cstddef>
#include <cstdint>

#include "fuzzers.h"

// The build sets FUZZER to one of them.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  seamline::fuzz::FUZZER({reinterpret_cast<const char*>(data), size});
  return 0;
}
