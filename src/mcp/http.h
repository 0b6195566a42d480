#pragma once

#include "base/result.h"
#include "guard/core.h"
#include "net/http.h"

// MCP's Streamable HTTP transport, with plain JSON replies and no sessions.
namespace seamline::mcp {

// Blocks.
net::Response handle(guard::Core& core, const net::Request& request);

net::Response error_response(const Error& error);

}  // namespace seamline::mcp
