#include "identity/identity.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace seamline::identity {
namespace {

constexpr std::string_view kLocalUser = "local";
constexpr std::string_view kTokenPrefix = "sml_";
constexpr auto kForwarding =
    std::to_array<std::string_view>({"forwarded", "x-forwarded-", "x-real-ip", "x-client-ip",
                                     "true-client-ip", "cf-connecting-ip", "via"});

bool begins_with(std::string_view name, std::string_view prefix) {
  return text::equal_ignoring_case(name.substr(0, prefix.size()), prefix);
}

// A page whose own name was pointed at 127.0.0.1 still sends that name.
bool is_loopback_host(std::string_view authority) {
  if (authority == "[::1]" || authority.starts_with("[::1]:")) return true;
  const std::string_view host = authority.substr(0, authority.find(':'));
  return text::equal_ignoring_case(host, "localhost") ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

// With two values, a proxy before us may have checked one while we read the other.
Result<std::optional<std::string_view>> only_value(const net::Request& request,
                                                   std::string_view name) {
  std::optional<std::string_view> found;
  for (const auto& [other, value] : request.headers) {
    if (!text::equal_ignoring_case(other, name)) continue;
    if (found) {
      return fail(ErrorKind::invalid, fmt::format("send the header {} only once", name),
                  "duplicate_header");
    }
    found = value;
  }
  return found;
}

// Each vendor has its own header for the key, and some take it in the query.
bool would_leak_token(const net::Request& request) {
  const auto holds_token = [](const net::Header& header) {
    const std::string_view value = header.second;
    return value.substr(value.rfind(' ') + 1).starts_with(kTokenPrefix);
  };
  return text::contains(request.target, fmt::format("={}", kTokenPrefix)) ||
         (std::ranges::any_of(request.headers, holds_token) &&
          std::ranges::any_of(passing(request.headers), holds_token));
}

}  // namespace

bool is_local(const net::Request& request) {
  const std::string* host = net::find_header(request.headers, "Host");
  if (!request.from_loopback || host == nullptr || !is_loopback_host(*host)) return false;
  return std::ranges::none_of(request.headers, [&](const net::Header& header) {
    if (text::equal_ignoring_case(header.first, "Origin")) {
      return header.second != (request.over_tls ? "https://" : "http://") + *host;
    }
    return std::ranges::any_of(
        kForwarding, [&](std::string_view prefix) { return begins_with(header.first, prefix); });
  });
}

Result<access::Principal> authenticate(const access::Tokens& tokens, const net::Request& request) {
  if (would_leak_token(request)) {
    return fail(ErrorKind::unauthenticated,
                "the API key is a Seamline token, and would reach the provider; send the "
                "provider's key there, and the token in X-Seamline-Token",
                "misplaced_token");
  }
  const auto secret = only_value(request, "X-Seamline-Token");
  if (!secret) return fail(secret.error());
  if (!*secret) {
    if (is_local(request)) return access::Principal{access::Role::agent, UserName(kLocalUser)};
    return fail(ErrorKind::unauthenticated,
                "a request from another machine, a proxy or a web page needs the header "
                "X-Seamline-Token; make a token with `seamline token create --role agent`",
                "missing_token");
  }
  auto principal = tokens.authenticate(**secret);
  if (!principal || principal->is_conversation()) return principal;
  return fail(ErrorKind::forbidden,
              fmt::format("the gateway takes no token of the role {}, since an agent must not hold "
                          "one; make a token with `seamline token create --role agent`",
                          name_of(principal->role)),
              "wrong_role");
}

Result<UserName> user_of(const access::Principal& principal, const net::Request& request,
                         std::string_view named_in_body) {
  if (principal.token.empty()) return principal.user;
  const auto header = only_value(request, "X-Seamline-User");
  if (!header) return fail(header.error());
  if (!*header && !principal.user.empty()) return principal.user;
  if (!*header && named_in_body.empty()) {
    return fail(ErrorKind::invalid,
                "this token serves any user, so name one in the header X-Seamline-User or in the "
                "request's \"user\"",
                "missing_user");
  }
  auto user = parse_user_name(header->value_or(named_in_body));
  if (!user || principal.may_name(*user)) return user;
  return fail(ErrorKind::forbidden, "this token is for another user than X-Seamline-User names",
              "wrong_user");
}

Result<std::string> conversation_of(const net::Request& request) {
  const auto header = only_value(request, "X-Seamline-Conversation");
  if (!header) return fail(header.error());
  const std::string_view name = header->value_or("");
  if (name.empty()) return std::string();
  return check_name("X-Seamline-Conversation", name).map([&] { return std::string(name); });
}

std::string caller_of(const net::Request& request) {
  std::string caller;
  for (const std::string_view name : {"X-Seamline-Token", "X-Seamline-User"}) {
    if (const std::string* value = net::find_header(request.headers, name)) caller += *value + ' ';
  }
  return caller;
}

net::Headers passing(const net::Headers& headers) {
  net::Headers kept = net::end_to_end(headers);
  // Cookies belong to the site that the client sees, which is not the provider's.
  std::erase_if(kept, [](const net::Header& header) {
    return begins_with(header.first, "x-seamline-") || begins_with(header.first, "cookie") ||
           begins_with(header.first, "set-cookie");
  });
  return kept;
}

}  // namespace seamline::identity
