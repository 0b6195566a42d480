#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "api/error_types.h"
#include "api/route.h"
#include "base/text.h"

// The OpenAPI document, made from the route table.
namespace seamline::api {
namespace {

using json::Array;
using json::Object;

constexpr auto kErrorStatuses = std::to_array<std::pair<int, std::string_view>>({
    {400, "The request is malformed; the message says where."},
    {401, "The token is missing, unknown, revoked or expired."},
    {403, "It isn't for this role, or for this token's user."},
    {404, "There is no such thing, or it isn't yours."},
    {409, "It has moved on since you read it."},
    {413, "Something is over its size limit."},
    {429, "The user is over a quota."},
});

Schema schema_of(const Field& field) {
  if (field.type == Field::Type::boolean) return Schema::boolean();
  if (field.type == Field::Type::integer) return Schema::integer();
  if (field.type == Field::Type::texts) return Schema::list(Schema::text());
  if (field.type == Field::Type::any) return Schema::any();
  return field.choices.empty() ? Schema::text() : Schema::choice(field.choices);
}

Object field_json(const Field& field) {
  Object schema = schema_of(field).json();
  if (field.type == Field::Type::integer) {
    schema.set("format", "int64").set("minimum", field.min);
    if (field.max != INT64_MAX) schema.set("maximum", field.max);
  } else if (field.type == Field::Type::user) {
    schema.set("minLength", 1).set("maxLength", 256);
  } else if (field.type == Field::Type::time) {
    schema.set(
        "anyOf",
        Array().add(Object().set("format", "date-time")).add(Object().set("format", "date")));
  }
  return schema;
}

Object content_of(std::string_view media_type, const Object& schema) {
  return Object().set(media_type, Object().set("schema", schema));
}

Array parameters_of(const Route& route) {
  Array parameters;
  for (const std::string_view segment : text::split(route.path, '/')) {
    if (!segment.starts_with('{')) continue;
    parameters.add(Object()
                       .set("name", segment.substr(1, segment.size() - 2))
                       .set("in", "path")
                       .set("required", true)
                       .set("schema", Object().set("type", "string").set("minLength", 1)));
  }
  for (const Field& field : route.query) {
    parameters.add(Object()
                       .set("name", field.name)
                       .set("in", "query")
                       .set("required", field.is_required)
                       .set_nonempty("description", field.description)
                       .set("schema", field_json(field)));
  }
  return parameters;
}

// Empty if it takes none.
Object body_of(const Route& route) {
  if (route.takes_file) {
    return Object()
        .set("description", "The file's bytes.")
        .set("required", true)
        .set("content", content_of("application/octet-stream",
                                   Object().set("type", "string").set("format", "binary")));
  }
  if (route.body.empty()) return {};
  Object properties;
  Array required;
  for (const Field& field : route.body) {
    Object schema = field_json(field);
    if (field.is_required) {
      required.add(field.name);
    } else {
      schema = Object().set("anyOf", Array().add(schema).add(Object().set("type", "null")));
    }
    properties.set(field.name, schema.set_nonempty("description", field.description));
  }
  return Object()
      .set("required", !required.empty())
      .set("content", content_of("application/json", Object()
                                                         .set("type", "object")
                                                         .set("properties", properties)
                                                         .set_nonempty("required", required)
                                                         .set("additionalProperties", false)));
}

Object responses_of(const Route& route) {
  Object success;
  for (const std::string_view media_type : route.media_types) success.set(media_type, Object());
  if (success.empty()) success = content_of("application/json", route.answer.json());
  Object responses;
  responses.set("200", Object().set("description", "Done.").set("content", success));
  for (const auto& [status, description] : kErrorStatuses) {
    responses.set(std::to_string(status),
                  Object().set("$ref", fmt::format("#/components/responses/Error{}", status)));
  }
  return responses;
}

// "post_memories_id_rollback"
std::string operation_id(const Route& route) {
  std::string id = text::lower(route.method) + std::string(route.path);
  std::erase_if(id, [](char c) { return c == '{' || c == '}'; });
  std::ranges::replace_if(id, [](char c) { return !text::is_alnum(c); }, '_');
  return id;
}

Object operation_of(const Route& route) {
  std::vector<std::string_view> roles;
  for (const access::Role role : route.roles) roles.push_back(name_of(role));
  Object operation;
  operation.set("operationId", operation_id(route))
      .set("tags", Array().add(route.group))
      .set("summary", route.summary);
  if (roles.empty()) {
    operation.set("security", Array());
  } else {
    operation.set("description", fmt::format("Roles: {}.", fmt::join(roles, ", ")));
  }
  return operation.set_nonempty("parameters", parameters_of(route))
      .set_nonempty("requestBody", body_of(route))
      .set("responses", responses_of(route));
}

Object gather_components() {
  const Schema error =
      Schema::object(
          {{"error", Schema::object({
                         {"type", Schema::choice({kErrorTypes.begin(), kErrorTypes.end()})},
                         {"code", Schema::text()},
                         {"message", Schema::text()},
                     })}})
          .named("Error");
  Schema::Definitions definitions = error.definitions();
  for (const Route& route : route_table()) {
    definitions.insert(route.answer.definitions().begin(), route.answer.definitions().end());
  }
  Object schemas;
  for (const auto& [name, schema] : definitions) schemas.set(name, json::Raw{schema});
  Object responses;
  for (const auto& [status, description] : kErrorStatuses) {
    responses.set(fmt::format("Error{}", status),
                  Object()
                      .set("description", description)
                      .set("content", content_of("application/json", error.json())));
  }
  return Object()
      .set("securitySchemes",
           Object().set("token", Object().set("type", "http").set("scheme", "bearer")))
      .set("responses", responses)
      .set("schemas", schemas);
}

Result<Object> show_document(const Call& /*call*/) {
  std::map<std::string_view, Object> operations;
  for (const Route& route : route_table()) {
    operations[route.path].set(text::lower(route.method), operation_of(route));
  }
  Object paths;
  for (const auto& [path, item] : operations) paths.set(path, item);
  return Object()
      .set("openapi", "3.1.0")
      .set("info", Object().set("title", "Seamline").set("version", "1"))
      .set("servers", Array().add(Object().set("url", "/api/v1")))
      .set("security", Array().add(Object().set("token", Array())))
      .set("paths", paths)
      .set("components", gather_components());
}

}  // namespace

Routes openapi_routes() {
  return {{.method = "GET",
           .path = "/openapi.json",
           .summary = "Describe this API in OpenAPI 3.1. It needs no token.",
           .answer = Schema::map(Schema::any()),
           .handler = show_document}};
}

}  // namespace seamline::api
