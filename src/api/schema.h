#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/enum_names.h"
#include "base/json_writer.h"

namespace seamline::api {

// The JSON Schema of an answer, for the OpenAPI document. Tests check real answers against it.
class Schema {
 public:
  using Members = std::vector<std::pair<std::string_view, Schema>>;
  using Definitions = std::map<std::string, std::string>;

  Schema() = default;  // Any value.

  static Schema any() { return {}; }
  static Schema text();
  static Schema integer();
  static Schema number();
  static Schema boolean();
  static Schema time();
  static Schema choice(const std::vector<std::string_view>& names);
  template <NamedEnum Enum>
  static Schema choice() {
    const auto names = names_of(Enum{});
    return choice({names.begin(), names.end()});
  }
  static Schema list(const Schema& item);
  // Each member is there unless it is optional(). Others may be there too.
  static Schema object(const Members& members);
  // An object whose keys aren't known beforehand.
  static Schema map(const Schema& value);
  // What Page::answer returns.
  static Schema page(std::string_view name, const Schema& item);

  Schema or_null() const;
  Schema optional() const;
  // This object with more members.
  Schema with(const Members& members) const;
  Schema described(std::string_view description) const;
  // Stated once in the document, under this name, which generated clients give to its type.
  Schema named(std::string_view name) const;

  const json::Object& json() const { return json_; }
  const Definitions& definitions() const { return definitions_; }

 private:
  static Schema of_type(std::string_view type);
  // For use inside this schema, which takes over its definitions.
  const json::Object& adopt(const Schema& part);

  json::Object json_;
  Definitions definitions_;
  bool is_optional_ = false;
};

}  // namespace seamline::api
