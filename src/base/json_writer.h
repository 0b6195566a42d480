#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

#include "base/clock.h"
#include "base/enum_names.h"
#include "base/ids.h"

namespace seamline::json {

// Appends `text` as the inside of a JSON string.
void append_escaped(std::string& out, std::string_view text);
std::string quote(std::string_view text);

// Text that is JSON already.
struct Raw {
  std::string_view json;
};
inline constexpr Raw kNull{"null"};

class Object;
class Array;

void append(std::string& out, std::string_view text);
void append(std::string& out, Raw raw);
void append(std::string& out, Time time);
void append(std::string& out, const Object& object);
void append(std::string& out, const Array& array);

template <std::integral Number>
void append(std::string& out, Number number) {
  if constexpr (std::same_as<Number, bool>) {
    out += number ? "true" : "false";
  } else {
    out += std::to_string(number);
  }
}

void append(std::string& out, NamedEnum auto value) {
  append(out, name_of(value));
}

template <typename Tag>
void append(std::string& out, const Id<Tag>& id) {
  append(out, id.str());
}

template <typename T>
void append(std::string& out, const std::optional<T>& value) {
  value ? append(out, *value) : append(out, kNull);
}

class Object {
 public:
  template <typename T>
  Object& set(std::string_view key, const T& value) {
    if (!members_.empty()) members_ += ',';
    append(members_, key);
    members_ += ':';
    append(members_, value);
    return *this;
  }

  // Leaves the member out if the value is empty.
  template <typename T>
  Object& set_nonempty(std::string_view key, const T& value) {
    return value.empty() ? *this : set(key, value);
  }

  // Writes null if the value is empty.
  template <typename T>
  Object& set_or_null(std::string_view key, const T& value) {
    return value.empty() ? set(key, kNull) : set(key, value);
  }

  bool empty() const { return members_.empty(); }
  std::string str() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};

class Array {
 public:
  template <typename T>
  Array& add(const T& value) {
    if (!elements_.empty()) elements_ += ',';
    append(elements_, value);
    return *this;
  }

  bool empty() const { return elements_.empty(); }
  std::string str() const { return '[' + elements_ + ']'; }

 private:
  std::string elements_;
};

}  // namespace seamline::json
