#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "mcp/tools.h"
#include "net/http.h"

// MCP's JSON-RPC, in revision 2026-07-28 and in the earlier ones that open with a handshake. It
// keeps no state between messages.
namespace seamline::mcp {

inline constexpr std::size_t kMaxMessageBytes = std::size_t{4} << 20U;

struct Reply {
  int status = 200;  // For HTTP.
  std::string body;  // One line of JSON; empty if nothing is to be said.
};

// Blocks. `headers` is null on stdio.
Reply answer(const Caller& caller, std::string_view message, const net::Headers* headers);

// For a message that is refused before it is read.
Reply refusal(const Error& error);

}  // namespace seamline::mcp
