#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "access/principal.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "guard/core.h"

// The tools that a model gets. Each is a route of the REST API, so the same rules bind it.
namespace seamline::mcp {

// Whom the tools work for. No argument of a tool can change it.
struct Caller {
  guard::Core& core;
  access::Principal principal;  // An agent or a guest.
  UserName user;
  std::string session;  // The conversation's id at the gateway; may be empty.
};

json::Array list_tools();

// The result of `tools/call`, in which a failure is `isError`. Nothing if there is no such tool.
std::optional<json::Object> call_tool(const Caller& caller, std::string_view name,
                                      json::Value arguments);

}  // namespace seamline::mcp
