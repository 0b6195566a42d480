#pragma once

#include "gateway/gateway.h"

// One request's way to the provider, and its answer's way back.
namespace seamline::gateway {

net::Task<> relay_checked(const Context& context, const wire::Dialect& dialect,
                          net::Request& request, net::Responder& responder);
// For routes that carry no conversation. Only the caller's identity is checked.
net::Task<> relay_unchecked(const Context& context, net::Request& request,
                            net::Responder& responder);

}  // namespace seamline::gateway
