#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace seamline {

struct HostPort {
  std::string host;  // An IPv6 address has no brackets here.
  std::string port;
};

// HOST:PORT or [IPv6]:PORT.
Result<HostPort> parse_listen_address(std::string_view text);

struct BaseUrl {
  bool tls = false;
  HostPort address;
  std::string authority;  // The host and port as they were written.
  std::string path;       // Without a final slash.
};

Result<BaseUrl> parse_base_url(std::string_view url);

}  // namespace seamline
