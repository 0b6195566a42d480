#include "base/base64.h"

#include <openssl/evp.h>

#include <algorithm>
#include <vector>

namespace seamline {

std::string to_base64(std::string_view bytes) {
  const std::vector<unsigned char> in(bytes.begin(), bytes.end());
  std::vector<unsigned char> out(((in.size() + 2) / 3 * 4) + 1);
  const int size = EVP_EncodeBlock(out.data(), in.data(), static_cast<int>(in.size()));
  return {out.begin(), out.begin() + size};
}

std::optional<std::string> from_base64(std::string_view text) {
  const std::vector<unsigned char> in(text.begin(), text.end());
  std::vector<unsigned char> out(in.size());
  // OpenSSL counts the padding as bytes, and lets some malformed texts pass.
  const auto size = EVP_DecodeBlock(out.data(), in.data(), static_cast<int>(in.size())) -
                    std::ranges::count(text, '=');
  if (size < 0) return std::nullopt;
  std::string bytes(out.begin(), out.begin() + size);
  if (to_base64(bytes) != text) return std::nullopt;
  return bytes;
}

}  // namespace seamline
