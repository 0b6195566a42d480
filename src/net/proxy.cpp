#include "net/proxy.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/network_v6.hpp>
#include <boost/url/parse.hpp>

#include "base/base64.h"
#include "base/text.h"

namespace seamline::net {
namespace {

using Ipv6 = boost::asio::ip::address_v6;

std::string_view read_variable(const Environment& environment, const char* name) {
  for (const std::string& spelling : {text::lower(name), std::string(name)}) {
    const char* const value = environment(spelling.c_str());
    if (value != nullptr && !text::trim(value).empty()) return text::trim(value);
  }
  return {};
}

// An IPv4 address is mapped, so that one comparison serves both kinds.
std::optional<Ipv6> parse_ip(std::string_view host) {
  namespace ip = boost::asio::ip;
  boost::system::error_code failed;
  const ip::address address = ip::make_address(std::string(host), failed);
  if (failed) return std::nullopt;
  return address.is_v4() ? ip::make_address_v6(ip::v4_mapped, address.to_v4()) : address.to_v6();
}

// `range` is an address, or a network such as 10.0.0.0/8.
bool is_in_range(const Ipv6& address, std::string_view range) {
  constexpr std::int64_t kAllBits = 128;
  const std::size_t slash = range.find('/');
  const auto first = parse_ip(range.substr(0, slash));
  if (!first || slash == std::string_view::npos) return first == address;
  const std::int64_t width = text::contains(range, ":") ? kAllBits : 32;
  const std::int64_t bits = text::parse_integer(range.substr(slash + 1)).value_or(-1);
  if (bits < 0 || bits > width) return false;
  const auto network_of = [&](const Ipv6& member) {
    const auto prefix = static_cast<std::uint16_t>(kAllBits - width + bits);
    return boost::asio::ip::network_v6(member, prefix).network();
  };
  return network_of(address) == network_of(*first);
}

// A name covers its subdomains, with or without a dot or a star before it.
bool is_under_name(std::string_view host, std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of("*."), name.size()));
  if (name.ends_with('.')) name.remove_suffix(1);
  if (host.ends_with('.')) host.remove_suffix(1);
  return !name.empty() && (host == name || host.ends_with('.' + std::string(name)));
}

bool entry_covers(std::string_view entry, const HostPort& upstream) {
  if (entry == "*") return true;
  std::string host(entry);
  if (const auto with_port = parse_listen_address(entry)) {
    if (with_port->port != upstream.port) return false;
    host = with_port->host;
  }
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  const auto address = parse_ip(upstream.host);
  return address ? is_in_range(*address, host) : is_under_name(text::lower(upstream.host), host);
}

bool goes_direct(const HostPort& upstream, std::string_view no_proxy) {
  constexpr std::string_view kThisMachine = "localhost,127.0.0.0/8,::1,0.0.0.0,::,";
  std::string list = std::string(kThisMachine) + text::lower(no_proxy);
  std::ranges::replace_if(list, text::is_space, ',');
  return std::ranges::any_of(text::split(list, ','),
                             [&](std::string_view entry) { return entry_covers(entry, upstream); });
}

std::optional<Proxy> parse_proxy(std::string_view setting) {
  const std::string whole =
      (text::contains(setting, "://") ? "" : "http://") + std::string(setting);
  const auto url = boost::urls::parse_uri(whole);
  if (!url || url->scheme_id() != boost::urls::scheme::http) return std::nullopt;
  auto origin = parse_base_url("http://" + std::string(url->encoded_host_and_port()));
  if (!origin) return std::nullopt;
  Proxy proxy{std::move(origin->address)};
  if (url->has_userinfo()) {
    proxy.authorization = "Basic " + to_base64(url->user() + ':' + url->password());
  }
  return proxy;
}

}  // namespace

Result<std::optional<Proxy>> proxy_for(const BaseUrl& url, const Environment& environment) {
  const char* const name = url.tls ? "HTTPS_PROXY" : "HTTP_PROXY";
  const std::string_view setting = read_variable(environment, name);
  if (setting.empty() || goes_direct(url.address, read_variable(environment, "NO_PROXY"))) {
    return std::nullopt;
  }
  if (auto proxy = parse_proxy(setting)) return proxy;
  // The value isn't quoted, since it may hold a password.
  return fail(ErrorKind::invalid,
              fmt::format("{} doesn't name an HTTP proxy. Write it like "
                          "http://user:password@proxy.example:3128, or add {} to NO_PROXY.",
                          name, url.address.host));
}

}  // namespace seamline::net
