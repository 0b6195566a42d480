#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/enum_names.h"
#include "base/ids.h"

namespace seamline {

// Builds the one encoding used for all that is signed or stored: each field is a four-byte
// big-endian length and its bytes. Numbers are decimal text, and enums are their names.
class FieldWriter {
 public:
  template <typename... Fields>
  FieldWriter& add(const Fields&... fields) {
    (put(fields), ...);
    return *this;
  }

  const std::string& bytes() const { return bytes_; }
  std::string take() { return std::move(bytes_); }

 private:
  void put(std::string_view field);
  void put(std::integral auto number) { put(std::to_string(number)); }
  void put(Time time) { put(to_millis(time)); }
  void put(NamedEnum auto value) { put(name_of(value)); }
  template <typename Tag>
  void put(const Id<Tag>& id) {
    put(id.str());
  }

  std::string bytes_;
};

template <typename... Fields>
std::string pack(const Fields&... fields) {
  return FieldWriter().add(fields...).take();
}

// Reads what FieldWriter wrote, and throws on anything else. Check the anchor first.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  template <typename... Fields>
  FieldReader& read(Fields&... fields) {
    (get(fields), ...);
    return *this;
  }

  std::string_view next();
  bool done() const { return rest_.empty(); }

 private:
  std::int64_t next_number();

  void get(std::string& field) { field = next(); }
  void get(Time& time) { time = from_millis(next_number()); }
  template <std::integral Number>
  void get(Number& number) {
    number = static_cast<Number>(next_number());
  }
  template <NamedEnum Enum>
  void get(Enum& value) {
    const auto parsed = parse_enum<Enum>(next());
    if (!parsed) throw std::runtime_error("a stored record was written by a newer Seamline");
    value = *parsed;
  }
  template <typename Tag>
  void get(Id<Tag>& id) {
    id = Id<Tag>(next());
  }

  std::string_view rest_;
};

}  // namespace seamline
