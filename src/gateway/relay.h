#pragma once

#include "gateway/gateway.h"

// One request's way to the provider, and its answer's way back.
namespace seamline::gateway {

enum class Treatment : std::uint8_t {
  checked,
  counted,    // The provider only counts a conversation's tokens.
  unchecked,  // There is no conversation, so only the caller's identity is checked.
};

net::Task<> relay(const Context& context, const wire::Dialect& dialect, Treatment treatment,
                  net::Request& request, net::Responder& responder);

}  // namespace seamline::gateway
