#include "api/schema.h"

namespace seamline::api {

Schema Schema::of_type(std::string_view type) {
  Schema schema;
  schema.json_.set("type", type);
  return schema;
}

const json::Object& Schema::adopt(const Schema& part) {
  definitions_.insert(part.definitions_.begin(), part.definitions_.end());
  return part.json_;
}

Schema Schema::text() {
  return of_type("string");
}

Schema Schema::integer() {
  return of_type("integer");
}

Schema Schema::number() {
  return of_type("number");
}

Schema Schema::boolean() {
  return of_type("boolean");
}

Schema Schema::time() {
  Schema schema = text();
  schema.json_.set("format", "date-time");
  return schema;
}

Schema Schema::choice(const std::vector<std::string_view>& names) {
  json::Array choices;
  for (const std::string_view name : names) choices.add(name);
  Schema schema = text();
  schema.json_.set("enum", choices);
  return schema;
}

Schema Schema::list(const Schema& item) {
  Schema schema = of_type("array");
  schema.json_.set("items", schema.adopt(item));
  return schema;
}

Schema Schema::object(const Members& members) {
  Schema schema = of_type("object");
  json::Object properties;
  json::Array required;
  for (const auto& [name, member] : members) {
    properties.set(name, schema.adopt(member));
    if (!member.is_optional_) required.add(name);
  }
  schema.json_.set("properties", properties).set_nonempty("required", required);
  return schema;
}

Schema Schema::map(const Schema& value) {
  Schema schema = of_type("object");
  schema.json_.set("additionalProperties", schema.adopt(value));
  return schema;
}

Schema Schema::page(std::string_view name, const Schema& item) {
  return object({{name, list(item)},
                 {"next_cursor", integer().or_null().described(
                                     "Send it as `cursor` for the next page; null on the last.")}});
}

Schema Schema::or_null() const {
  Schema schema;
  schema.json_.set("anyOf", json::Array().add(schema.adopt(*this)).add(of_type("null").json_));
  schema.is_optional_ = is_optional_;
  return schema;
}

Schema Schema::optional() const {
  Schema schema = *this;
  schema.is_optional_ = true;
  return schema;
}

Schema Schema::with(const Members& members) const {
  const Schema more = object(members);
  Schema schema;
  schema.json_.set("allOf", json::Array().add(schema.adopt(*this)).add(schema.adopt(more)));
  return schema;
}

Schema Schema::described(std::string_view description) const {
  Schema schema = *this;
  schema.json_.set("description", description);
  return schema;
}

Schema Schema::named(std::string_view name) const {
  Schema schema;
  schema.definitions_.emplace(name, schema.adopt(*this).str());
  schema.json_.set("$ref", "#/components/schemas/" + std::string(name));
  return schema;
}

}  // namespace seamline::api
