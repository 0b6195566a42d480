#pragma once

#include "tuning/replay.h"
#include "tuning/services.h"

namespace seamline::tuning {

// Each tool of the traffic or of the running policy: its profile and where that comes from, its
// rule, its calls, and its definition's last change. openapi.json describes the report.
json::Object list_tools(const Services& services, const Traffic& traffic);

}  // namespace seamline::tuning
