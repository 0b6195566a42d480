#include <cstddef>
#include <cstdint>
#include <string_view>

namespace seamline::fuzz {
// The build sets this to fuzz_NAME, which NAME_fuzzer.cpp defines.
void FUZZER(std::string_view input);
}  // namespace seamline::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  seamline::fuzz::FUZZER({reinterpret_cast<const char*>(data), size});
  return 0;
}
