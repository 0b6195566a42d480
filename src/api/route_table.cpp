#include <algorithm>

#include "api/route.h"

namespace seamline::api {

const Routes& route_table() {
  static const Routes table = [] {
    Routes routes;
    const auto add = [&](std::string_view group, Routes more) {
      for (Route& route : more) route.group = group;
      std::ranges::move(more, std::back_inserter(routes));
    };
    add("activity", activity_routes());
    add("alert", alert_routes());
    add("approval", approval_routes());
    add("approval", call_context_routes());
    add("audit", audit_routes());
    add("conversation", conversation_routes());
    add("grant", grant_routes());
    add("identity", identity_routes());
    add("incident", incident_routes());
    add("memory", memory_routes());
    add("memory_file", memory_file_routes());
    add("openapi", openapi_routes());
    add("recall", recall_routes());
    add("sign_in", sign_in_routes());
    add("snapshot", snapshot_routes());
    add("stats", stats_routes());
    add("token", token_routes());
    add("tool", tool_routes());
    add("user", user_routes());
    return routes;
  }();
  return table;
}

}  // namespace seamline::api
