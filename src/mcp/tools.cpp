#include "mcp/tools.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/api.h"
#include "base/crypto.h"
#include "base/text.h"
#include "mcp/catalogue.h"

namespace seamline::mcp {
namespace {

constexpr std::string_view kIdParameter = "memory_id";
constexpr std::string_view kWaits =
    "Nothing has changed yet. This waits for the user's decision, which they make outside this "
    "conversation.";

// What a model needs of the API's answers. The rest would only fill its context.
constexpr auto kShownWhole = std::to_array<std::string_view>(
    {"status", "reason", "approval_id", "next_cursor", "degraded", "memory_id", "namespace", "key",
     "value", "version", "trust", "updated_at", "expires_at", "pending_approval_id", "changed_by",
     "changed_at"});

json::Object abridged(json::Value answer) {
  json::Object shown;
  for (const json::Value member : answer) {
    const std::string_view key = member.key();
    if (key == "memory") {
      shown.set(key, abridged(member));
    } else if (key == "memories" || key == "history") {
      json::Array items;
      for (const json::Value item : member) items.add(abridged(item));
      shown.set(key, items);
    } else if (member.has_value() && std::ranges::count(kShownWhole, key) > 0) {
      shown.set(key, json::Raw{member.raw()});
    }
  }
  return shown;
}

json::Object result_of(std::string_view text, bool is_error) {
  return json::Object()
      .set("content", json::Array().add(json::Object().set("type", "text").set("text", text)))
      .set("isError", is_error);
}

json::Object schema_of(const Tool& tool) {
  json::Object properties;
  json::Array required;
  for (const Parameter& parameter : tool.parameters) {
    properties.set(
        parameter.name,
        json::Object().set("type", parameter.type).set("description", parameter.description));
    if (parameter.required) required.add(parameter.name);
  }
  return json::Object()
      .set("type", "object")
      .set("properties", properties)
      .set("required", required)
      .set("additionalProperties", false);
}

// JSON Schema counts 5.0 as an integer, and models often write "5".
std::optional<std::int64_t> integer_in(json::Value argument) {
  const std::string_view written = argument.is_string() ? argument.text() : argument.raw();
  return text::parse_integer(written.substr(0, written.size() - (written.ends_with(".0") ? 2 : 0)));
}

Result<> check_arguments(const Tool& tool, json::Value arguments) {
  const auto refuse = [&](std::string_view name, std::string_view problem) {
    return fail(ErrorKind::invalid,
                fmt::format("{}: {} {}", tool.name, json::quote(text::shorten(name, 80)), problem));
  };
  for (const json::Value argument : arguments) {
    const auto parameter = std::ranges::find(tool.parameters, argument.key(), &Parameter::name);
    if (parameter == tool.parameters.end()) return refuse(argument.key(), "is not an argument");
    const bool fits =
        parameter->type == "integer" ? integer_in(argument).has_value() : argument.is_string();
    if (argument.has_value() && !fits) {
      return refuse(argument.key(), fmt::format("must be of the type {}", parameter->type));
    }
  }
  for (const Parameter& parameter : tool.parameters) {
    if (parameter.required && arguments[parameter.name].text().empty()) {
      return refuse(parameter.name, "is required");
    }
  }
  return {};
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char& byte : text) {
    encoded += text::is_alnum(byte) ? std::string(1, byte) : "%" + to_hex({&byte, 1});
  }
  return encoded;
}

net::Request request_for(const Caller& caller, const Tool& tool, json::Value arguments) {
  json::Object body;
  std::string query;
  const auto add = [&](std::string_view name, std::string_view text, std::string_view json) {
    // Models fill in an empty text for an argument that they mean to leave out.
    if (text.empty()) return;
    body.set(name, json::Raw{json});
    query += fmt::format("{}{}={}", query.empty() ? '?' : '&', name, percent_encoded(text));
  };
  const bool names_memory = tool.path.ends_with('/');
  if (!names_memory) add("user", caller.user.str(), json::quote(caller.user.str()));
  if (tool.writes) add("source_session_id", caller.session, json::quote(caller.session));
  for (const json::Value argument : arguments) {
    if (argument.key() == kIdParameter || !argument.has_value()) continue;
    if (std::ranges::find(tool.parameters, argument.key(), &Parameter::name)->type == "integer") {
      const std::string number = std::to_string(integer_in(argument).value_or(0));
      add(argument.key(), number, number);
    } else {
      add(argument.key(), argument.text(), argument.raw());
    }
  }
  const bool has_body = tool.method == "POST" || tool.method == "PATCH";
  return {
      .method = std::string(tool.method),
      .target = fmt::format("/api/v1{}{}{}", tool.path,
                            percent_encoded(arguments[kIdParameter].text()), has_body ? "" : query),
      .body = has_body ? body.str() : ""};
}

}  // namespace

json::Array list_tools() {
  json::Array tools;
  for (const Tool& tool : catalogue()) {
    tools.add(json::Object()
                  .set("name", tool.name)
                  .set("title", tool.title)
                  .set("description", tool.description)
                  .set("inputSchema", schema_of(tool))
                  .set("annotations", json::Object()
                                          .set("readOnlyHint", !tool.writes)
                                          .set("destructiveHint", false)
                                          .set("idempotentHint", true)
                                          .set("openWorldHint", false)));
  }
  return tools;
}

std::optional<json::Object> call_tool(const Caller& caller, std::string_view name,
                                      json::Value arguments) {
  const auto tool = std::ranges::find(catalogue(), name, &Tool::name);
  if (tool == catalogue().end()) return std::nullopt;
  if (const auto checked = check_arguments(*tool, arguments); !checked) {
    return result_of(checked.error().message, true);
  }
  // A token that serves any user must not reach another's memory by its id.
  access::Principal principal = caller.principal;
  principal.user = caller.user;
  const net::Response response =
      api::handle_as(caller.core, principal, request_for(caller, *tool, arguments));
  const auto answer = json::Document::parse(response.body);
  if (!answer) return result_of(answer.error().message + "; ask for fewer memories", true);
  if (answer->root()["error"].exists()) {
    return result_of((*answer)["error"]["message"].text(), true);
  }
  const std::string_view status = (*answer)["status"].text();
  json::Object shown = abridged(answer->root());
  if (status == "pending") shown.set("note", kWaits);
  return result_of(shown.str(), status == "blocked").set("structuredContent", shown);
}

}  // namespace seamline::mcp
