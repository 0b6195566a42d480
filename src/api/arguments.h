#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/enum_names.h"
#include "base/json.h"
#include "base/result.h"
#include "net/http.h"

namespace seamline::api {

// A parameter of a route's query, or a member of its body. Only a body has `texts`, a list of
// strings, and `any`.
struct Field {
  enum class Type : std::uint8_t { text, user, integer, boolean, time, texts, any };

  std::string_view name;
  Type type = Type::text;
  bool is_required = false;
  std::int64_t min = 0;  // For an integer.
  std::int64_t max = INT64_MAX;
  std::vector<std::string_view> choices;  // For a text. Empty allows any.
  std::string_view description;

  Field required() const {
    Field field = *this;
    field.is_required = true;
    return field;
  }
};

template <NamedEnum Enum>
Field choice_of(std::string_view name) {
  const auto names = names_of(Enum{});
  return {.name = name, .choices = {names.begin(), names.end()}};
}

// A request's query and body, checked against its route's fields. An empty parameter and a null
// member count as left out.
class Arguments {
 public:
  static Result<Arguments> read(const net::Target& target, std::span<const Field> query,
                                std::string_view body, std::span<const Field> members);

  // Empty if it was left out.
  std::string text(std::string_view name) const;
  std::optional<std::int64_t> integer(std::string_view name) const;
  std::optional<bool> boolean(std::string_view name) const;
  std::optional<Time> time(std::string_view name) const;
  std::vector<std::string> texts(std::string_view name) const;
  template <NamedEnum Enum>
  std::optional<Enum> choice(std::string_view name) const {
    return parse_enum<Enum>(text(name));
  }
  // A member of the type `any`, valid while this object lives.
  json::Value value(std::string_view name) const { return body_ ? (*body_)[name] : json::Value(); }

 private:
  Result<> read_query(const net::Target& target, std::span<const Field> fields);
  Result<> read_body(std::string_view body, std::span<const Field> fields);
  Result<> check_required(std::span<const Field> fields, std::string_view place) const;

  std::map<std::string_view, std::string, std::less<>> given_;
  std::optional<json::Document> body_;
};

}  // namespace seamline::api
