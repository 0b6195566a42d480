#pragma once

#include <chrono>

#include "guard/core.h"
#include "net/client.h"
#include "net/server.h"
#include "net/workers.h"
#include "wire/dialect.h"

// The proxy under /v1, which docs/gateway.md describes.
namespace seamline::gateway {

struct Context {
  guard::Core& core;
  net::Client& provider;
  net::Workers& workers;
  wire::Limits limits;
  std::size_t max_answer_bytes = std::size_t{256} * 1024 * 1024;
  // How long a stream may stay silent while the provider sends what must wait.
  std::chrono::milliseconds keep_alive_after = std::chrono::seconds(10);
};

// A failing database throws, unless the answer has begun.
net::Task<> handle(const Context& context, net::Request& request, net::Responder& responder);

// In the shape that a client of `path` expects.
net::Response error_response(std::string_view path, const Error& error);

}  // namespace seamline::gateway
