#include "store/postgres_values.h"

#include <libpq-fe.h>

#include <climits>
#include <stdexcept>

#include "base/crypto.h"
#include "base/text.h"

namespace seamline::store {
namespace {

constexpr Oid kBytea = 17;
constexpr Oid kBigint = 20;
constexpr Oid kText = 25;
constexpr Oid kNumeric = 1700;

std::string to_big_endian(std::int64_t number) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::int64_t from_big_endian(std::string_view bytes) {
  std::int64_t number = !bytes.empty() && (bytes.front() & 0x80) != 0 ? -1 : 0;
  for (const char byte : bytes) number = (number << 8) | static_cast<unsigned char>(byte);
  return number;
}

// What sum() gives: two-byte words for the count of digits, the first one's weight, the sign and
// the scale, and then the digits in base 10,000.
std::int64_t from_numeric(std::string_view bytes) {
  const auto word = [&](std::int64_t index) {
    return from_big_endian(bytes.substr(static_cast<std::size_t>(index) * 2, 2));
  };
  std::int64_t number = 0;
  for (std::int64_t digit = 0; digit <= word(1); ++digit) {
    number = (number * 10'000) + (digit < word(0) ? word(4 + digit) : 0);
  }
  return word(2) == 0 ? number : -number;
}

class PostgresRow final : public Row {
 public:
  PostgresRow(const PGresult& answer, int row) : answer_(&answer), row_(row) {}

  std::int64_t integer(int column) const override {
    const std::string_view value = bytes(column);
    if (value.empty()) return 0;
    return PQftype(answer_, column) == kNumeric ? from_numeric(value) : from_big_endian(value);
  }

  std::string_view bytes(int column) const override {
    return {PQgetvalue(answer_, row_, column),
            static_cast<std::size_t>(PQgetlength(answer_, row_, column))};
  }

 private:
  const PGresult* answer_;
  int row_;
};

}  // namespace

PostgresParameters::PostgresParameters(std::string_view sql, Parameters parameters) {
  for (const Parameter& parameter : parameters) {
    if (const auto* number = std::get_if<std::int64_t>(&parameter.value)) {
      add(kBigint, converted_.emplace_back(to_big_endian(*number)));
    } else if (const auto* blob = std::get_if<Blob>(&parameter.value)) {
      add(kBytea, blob->bytes);
    } else {
      const auto given = std::get<std::string_view>(parameter.value);
      const bool is_text = given.find('\0') == std::string_view::npos && text::is_utf8(given);
      // PostgreSQL refuses such a value, where a search for a garbled id should just find nothing.
      add(kText, is_text || sql.starts_with("INSERT")
                     ? given
                     : std::string_view(converted_.emplace_back("\uFFFD" + to_hex(given))));
    }
  }
}

void PostgresParameters::add(unsigned type, std::string_view bytes) {
  if (bytes.size() > INT_MAX) throw std::length_error("a value is too large for the database");
  types.push_back(type);
  // libpq reads a null pointer as NULL, not as no bytes.
  values.push_back(bytes.empty() ? "" : &bytes.front());
  lengths.push_back(static_cast<int>(bytes.size()));
  formats.push_back(1);
}

int each_row(const PGresult& answer, const std::function<void(const Row&)>& each) {
  const int rows = PQntuples(&answer);
  for (int row = 0; row < rows; ++row) each(PostgresRow(answer, row));
  return rows;
}

}  // namespace seamline::store
