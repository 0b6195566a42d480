#include "base/fields.h"

#include <limits>

#include "base/text.h"

namespace seamline {
namespace {

constexpr std::size_t kLengthBytes = 4;

[[noreturn]] void throw_malformed() {
  throw std::runtime_error("a stored record is malformed; run `seamline verify`");
}

}  // namespace

void FieldWriter::put(std::string_view field) {
  if (field.size() > std::numeric_limits<std::uint32_t>::max()) {
    throw std::length_error("a field is longer than 4 GiB");
  }
  // Short fields mostly follow, and shouldn't each move what is there.
  constexpr std::size_t kSpareBytes = 240;
  if (const std::size_t size = bytes_.size() + kLengthBytes + field.size();
      size > bytes_.capacity()) {
    bytes_.reserve(size + kSpareBytes);
  }
  for (const unsigned shift : {24U, 16U, 8U, 0U}) {
    bytes_.push_back(static_cast<char>(field.size() >> shift));
  }
  bytes_ += field;
}

std::string_view FieldReader::next() {
  if (rest_.size() < kLengthBytes) throw_malformed();
  std::size_t length = 0;
  for (const char byte : rest_.substr(0, kLengthBytes)) {
    length = length << 8U | static_cast<unsigned char>(byte);
  }
  if (rest_.size() - kLengthBytes < length) throw_malformed();
  const std::string_view field = rest_.substr(kLengthBytes, length);
  rest_.remove_prefix(kLengthBytes + length);
  return field;
}

std::int64_t FieldReader::next_number() {
  const auto number = text::parse_integer(next());
  if (!number) throw_malformed();
  return *number;
}

}  // namespace seamline
