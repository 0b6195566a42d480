#pragma once

#include <string_view>

#include "access/tokens.h"

namespace seamline::access {

// "active", "expired" or "revoked".
std::string_view status_of(const Token& token, Time now);

json::Object to_json(const Token& token, Time now);

}  // namespace seamline::access
