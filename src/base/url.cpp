#include "base/url.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace seamline {
namespace {

std::optional<HostPort> split_address(std::string_view authority, std::string_view default_port) {
  std::string_view host = authority;
  std::string_view port = default_port;
  if (const std::size_t colon = host.rfind(':');
      colon != std::string_view::npos && !host.ends_with(']')) {
    port = host.substr(colon + 1);
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (host.find_first_of(":[]") != std::string_view::npos) {
    return std::nullopt;
  }
  const auto number = text::parse_integer(port);
  if (host.empty() || !number || *number < 0 || *number > 65535) return std::nullopt;
  return HostPort{std::string(host), std::to_string(*number)};
}

}  // namespace

Result<HostPort> parse_listen_address(std::string_view text) {
  if (auto address = split_address(text, "")) return std::move(*address);
  return fail(ErrorKind::invalid,
              fmt::format("\"{}\" isn't an address to listen on. Write HOST:PORT, such as "
                          "127.0.0.1:8080 or [::1]:8080.",
                          text::printable(text)));
}

Result<BaseUrl> parse_base_url(std::string_view url) {
  // The URL isn't quoted, since it may hold a key.
  const auto refuse = [](std::string_view problem) {
    return fail(ErrorKind::invalid,
                fmt::format("The base URL {}. Write it like https://example.com/v1.", problem));
  };
  const std::size_t scheme_end = url.find("://");
  const std::string scheme = text::lower(url.substr(0, scheme_end));
  if (scheme_end == std::string_view::npos || (scheme != "http" && scheme != "https")) {
    return refuse("must start with http:// or https://");
  }
  if (!std::ranges::all_of(url, [](char c) { return c > ' ' && c <= '~'; })) {
    return refuse("has a space or a character that isn't ASCII");
  }
  const std::string_view rest = url.substr(scheme_end + 3);
  const std::string_view authority = rest.substr(0, rest.find('/'));
  if (text::contains(authority, "@") || rest.find_first_of("?#") != std::string_view::npos) {
    return refuse("can't have a user name, a query or a fragment");
  }
  const bool tls = scheme == "https";
  auto address = split_address(authority, tls ? "443" : "80");
  if (!address) return refuse("has no valid host and port");

  std::string_view path = rest.substr(authority.size());
  while (path.ends_with('/')) path.remove_suffix(1);
  return BaseUrl{tls, std::move(*address), std::string(authority), std::string(path)};
}

}  // namespace seamline
