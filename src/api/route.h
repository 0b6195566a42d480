#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/principal.h"
#include "api/arguments.h"
#include "base/json_writer.h"
#include "guard/core.h"

namespace seamline::api {

// A request that has passed its route's checks of role and form.
struct Call {
  guard::Core& core;
  const access::Principal& principal;
  std::string id;  // The path's {id}.
  Arguments arguments;

  // The user that the request names, or else the token's. Nothing if there is neither, and
  // forbidden if they differ.
  Result<std::optional<UserName>> user_if_any() const;
  Result<UserName> user() const;
};

struct Route {
  std::string_view method;
  std::string_view path;  // Under /api/v1, with at most one {id}.
  std::vector<access::Role> roles;
  std::vector<Field> query;
  std::vector<Field> body;
  Result<json::Object> (*handler)(const Call& call) = nullptr;
};
using Routes = std::vector<Route>;

inline Field user_field() {
  return {"user", Field::Type::user};
}

// Each has a file of its own, and api.cpp joins them.
Routes approval_routes();
Routes audit_routes();
Routes identity_routes();
Routes memory_routes();

}  // namespace seamline::api
