#pragma once

#include "access/principal.h"
#include "base/result.h"
#include "guard/core.h"
#include "net/http.h"

// The REST API under /api/v1, which docs/api.md describes. The calls block, and a failing database
// throws.
namespace seamline::api {

// Authenticates the request's bearer token.
net::Response handle(guard::Core& core, const net::Request& request);
// For a caller that already knows who asks, such as the CLI.
net::Response handle_as(guard::Core& core, const access::Principal& principal,
                        const net::Request& request);

// Whether its work grows with what is stored or sent. It does not block.
bool is_heavy(const net::Request& request);

net::Response error_response(const Error& error);

}  // namespace seamline::api
