#include "recall/indexed_entry.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "base/fields.h"

namespace seamline::recall {
namespace {

constexpr std::size_t kTermBytes = sizeof(Hash) + 1;

std::int32_t dot(const std::vector<std::int8_t>& left, const std::vector<std::int8_t>& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), std::int32_t{0});
}

}  // namespace

Direction Direction::of(const Embedding& embedding) {
  float largest = 0;
  for (const float part : embedding) largest = std::max(largest, std::abs(part));
  std::vector<std::int8_t> parts;
  if (largest == 0) return {};
  parts.reserve(embedding.size());
  for (const float part : embedding) {
    parts.push_back(static_cast<std::int8_t>(std::lround(part / largest * INT8_MAX)));
  }
  return of(std::move(parts));
}

Direction Direction::of(std::vector<std::int8_t> parts) {
  const float length = std::sqrt(static_cast<float>(dot(parts, parts)));
  return {std::move(parts), length};
}

float Direction::cosine(const Direction& other) const {
  if (parts.size() != other.parts.size() || length == 0 || other.length == 0) return 0;
  return static_cast<float>(dot(parts, other.parts)) / (length * other.length);
}

bool IndexedEntry::has(Hash term) const {
  return std::ranges::binary_search(terms, term, {}, &Term::hash);
}

std::string encode(const IndexedEntry& entry) {
  std::string terms;
  for (const auto& [hash, count] : entry.terms) {
    for (std::size_t byte = sizeof(Hash); byte-- > 0;)
      terms += static_cast<char>(hash >> (8 * byte));
    terms += static_cast<char>(count);
  }
  const std::vector<std::int8_t>& parts = entry.direction.parts;
  return pack(entry.trust, entry.always_recalled, entry.expires_at,
              static_cast<std::int64_t>(entry.name_space), static_cast<std::int64_t>(entry.session),
              terms, std::string(parts.begin(), parts.end()));
}

std::optional<IndexedEntry> decode_indexed(std::string_view bytes) {
  IndexedEntry entry;
  std::string_view terms;
  std::string_view parts;
  try {
    FieldReader fields(bytes);
    fields.read(entry.trust, entry.always_recalled, entry.expires_at, entry.name_space,
                entry.session);
    terms = fields.next();
    parts = fields.next();
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  entry.terms.reserve(terms.size() / kTermBytes);
  for (; terms.size() >= kTermBytes; terms.remove_prefix(kTermBytes)) {
    Hash hash = 0;
    for (const char byte : terms.substr(0, sizeof(Hash))) {
      hash = (hash << 8U) | static_cast<std::uint8_t>(byte);
    }
    entry.terms.push_back({hash, static_cast<std::uint8_t>(terms[sizeof(Hash)])});
  }
  entry.direction = Direction::of(std::vector<std::int8_t>(parts.begin(), parts.end()));
  return entry;
}

}  // namespace seamline::recall
