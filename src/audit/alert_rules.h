#pragma once

#include <vector>

#include "audit/alerts.h"

namespace seamline::audit {

// The alerts that an entry calls for, once it is in the log.
std::vector<Alert> alerts_for(store::Reader& reader, const Log& log, const Record& record);

}  // namespace seamline::audit
