#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/result.h"
#include "base/url.h"

namespace seamline::net {

// An HTTP proxy on the way to an upstream.
struct Proxy {
  HostPort address;
  std::string authorization;  // The value of Proxy-Authorization; empty if it needs none.
};

// Looks up a variable, as std::getenv does.
using Environment = std::function<const char*(const char* name)>;

// The proxy that HTTPS_PROXY or HTTP_PROXY names for `url`, unless NO_PROXY lists its host or that
// is loopback. A variable in lower case goes before its twin. Fails if that proxy can't be used,
// since going round it may be forbidden.
Result<std::optional<Proxy>> proxy_for(const BaseUrl& url, const Environment& environment);

}  // namespace seamline::net
