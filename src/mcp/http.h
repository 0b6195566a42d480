#pragma once

#include <functional>

#include "base/result.h"
#include "guard/core.h"
#include "net/http.h"

// MCP's Streamable HTTP transport, with plain JSON replies and no sessions.
namespace seamline::mcp {

// An error refuses the request.
using Admit = std::function<Result<>(const UserName&)>;

// Blocks.
net::Response handle(guard::Core& core, const net::Request& request, const Admit& admit);

net::Response error_response(const Error& error);

}  // namespace seamline::mcp
