#pragma once

#include "gateway/context.h"
#include "net/client.h"
#include "net/server.h"
#include "net/workers.h"

// The proxy under /v1 and /openai, which docs/gateway.md describes.
namespace seamline::gateway {

// A failing database throws, unless the answer has begun.
net::Task<> handle(const Context& context, net::Request& request, net::Responder& responder);

// In the shape that a client of `path` expects.
net::Response error_response(std::string_view path, const Error& error);

}  // namespace seamline::gateway
