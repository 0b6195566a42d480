#include <algorithm>

#include "api/route.h"

namespace seamline::api {

// list_routes.cmake writes routes.inc.
#define ROUTES(name) Routes name##_routes();
#include "routes.inc"
#undef ROUTES

const Routes& route_table() {
  static const Routes table = [] {
    Routes routes;
    const auto add = [&](std::string_view group, Routes more) {
      for (Route& route : more) route.group = group;
      std::ranges::move(more, std::back_inserter(routes));
    };
#define ROUTES(name) add(#name, name##_routes());
#include "routes.inc"
#undef ROUTES
    return routes;
  }();
  return table;
}

}  // namespace seamline::api
