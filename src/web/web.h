#pragma once

#include <string_view>

#include "guard/core.h"
#include "net/http.h"

// The panel's files, and signing in and out. All else that the panel does, it asks of the API.
namespace seamline::web {

bool serves(std::string_view path);
// Blocks, and a failing database throws.
net::Response handle(guard::Core& core, const net::Request& request);

}  // namespace seamline::web
