#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/clock.h"
#include "base/result.h"

// HTTP messages as plain values, for code that needs no socket.
namespace seamline::net {

using Header = std::pair<std::string, std::string>;
using Headers = std::vector<Header>;

// The first value under `name`, whatever its case; null if there is none.
const std::string* find_header(const Headers& headers, std::string_view name);

// What follows "Bearer" in the Authorization header; empty if nothing does.
std::string_view bearer_token(const Headers& headers);

// How long Retry-After asks to wait, whether in seconds or as a date. Zero if it doesn't.
std::chrono::seconds retry_after(const Headers& headers, Time now);

// Without the headers that describe one connection or one encoding of the body, which a proxy must
// not pass on: Connection and those that it names, Host, Content-Length, Transfer-Encoding,
// Expect...
Headers end_to_end(const Headers& headers);

struct Request {
  std::string method;
  std::string target;  // The path and query, as they came.
  Headers headers;
  std::string body;
  bool from_loopback = false;
  bool over_tls = false;
  std::stop_token abandoned;  // Set by a handler that watches for the client to leave.

  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
};

struct Response {
  int status = 200;
  Headers headers;
  std::string body;
};

// A path's segments and a query's parameters, percent-decoded.
struct Target {
  std::vector<std::string> segments;
  std::vector<std::pair<std::string, std::string>> query;
};
// Fails on a malformed escape, and on text that isn't UTF-8.
Result<Target> parse_target(std::string_view target);

// invalid 400, unauthenticated 401, forbidden 403, not_found 404, conflict 409, too_large 413,
// over_quota 429, internal 500, upstream_failed 502, unavailable 503, upstream_timeout 504.
int status_of(ErrorKind kind);

Response json_response(int status, std::string body);
// Tells a program what to do about the error: WWW-Authenticate or Retry-After.
void add_advice(Response& response, const Error& error);

}  // namespace seamline::net
