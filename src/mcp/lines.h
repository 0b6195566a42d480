#pragma once

#include <iosfwd>

#include "mcp/tools.h"

// MCP's stdio transport.
namespace seamline::mcp {

// Answers each line of `in` with a line on `out`, until either ends.
void serve_lines(const Caller& caller, std::istream& in, std::ostream& out);

}  // namespace seamline::mcp
