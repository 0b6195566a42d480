#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "access/principal.h"
#include "api/arguments.h"
#include "api/schema.h"
#include "base/json_writer.h"
#include "guard/core.h"

namespace seamline::api {

// A request that has passed its route's checks of role and form.
struct Call {
  guard::Core& core;
  const access::Principal& principal;
  std::string id;  // The path's variable.
  Arguments arguments;
  std::string_view file;
  std::stop_token abandoned;

  // The user that the request names, or else the token's. Nothing if there is neither, and
  // forbidden if they differ.
  Result<std::optional<UserName>> user_if_any() const;
  Result<UserName> user() const;
};

// An answer that is a file.
struct Download {
  std::string_view media_type;
  std::string file_name;  // In ASCII, and of our own making.
  std::string content;
};

struct Route {
  std::string_view method;
  std::string_view path;     // Under /api/v1, with at most one variable, such as {id}.
  bool is_heavy = false;     // Its work grows with what is stored or sent.
  std::string_view summary;  // One sentence.
  std::vector<access::Role> roles;
  std::vector<Field> query;
  std::vector<Field> body;
  bool takes_file = false;  // The body is a file, which Call::file holds unread.
  Schema answer;            // What `handler` returns.
  Result<json::Object> (*handler)(const Call& call) = nullptr;
  // For a route that answers with a file, in place of the two above.
  std::vector<std::string_view> media_types;
  Result<Download> (*download)(const Call& call) = nullptr;
  std::string_view group;  // Set by route_table().
};
using Routes = std::vector<Route>;

inline Field user_field() {
  return {.name = "user",
          .type = Field::Type::user,
          .description = "Whose data. By default, the user that the token is bound to."};
}

// Each is at the end of its resource's file.
Routes activity_routes();
Routes alert_routes();
Routes approval_routes();
Routes audit_routes();
Routes call_context_routes();
Routes conversation_routes();
Routes grant_routes();
Routes identity_routes();
Routes incident_routes();
Routes memory_routes();
Routes memory_file_routes();
Routes openapi_routes();
Routes recall_routes();
Routes sign_in_routes();
Routes snapshot_routes();
Routes stats_routes();
Routes token_routes();
Routes tool_routes();
Routes user_routes();

// All of the above.
const Routes& route_table();

}  // namespace seamline::api
