#include "net/head.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/beast/http/status.hpp>

#include "base/text.h"

namespace seamline::net {
namespace {

constexpr auto kFraming =
    std::to_array<std::string_view>({"connection", "content-length", "host", "transfer-encoding"});

bool is_token(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return text::is_alnum(c) || text::contains("!#$%&'*+-.^_`|~", {&c, 1});
  });
}

bool is_one_line(std::string_view value) {
  return std::ranges::none_of(value, [](char c) { return c == '\r' || c == '\n' || c == '\0'; });
}

Result<std::string> with_headers(std::string head, const Headers& headers,
                                 std::string_view framing) {
  head += framing;
  for (const Header& header : headers) {
    if (!is_token(header.first) || !is_one_line(header.second)) {
      return fail(ErrorKind::invalid,
                  fmt::format("The header \"{}\" has a character that HTTP doesn't allow there.",
                              text::printable(header.first)));
    }
    const auto is_named = [&](auto name) { return text::equal_ignoring_case(header.first, name); };
    if (std::ranges::any_of(kFraming, is_named)) continue;
    head.append(header.first).append(": ").append(header.second).append("\r\n");
  }
  head += "\r\n";
  return head;
}

}  // namespace

Result<std::string> request_head(std::string_view method, std::string_view target,
                                 const Headers& headers, std::string_view framing) {
  if (!is_token(method) || !is_one_line(target) || text::contains(target, " ")) {
    return fail(ErrorKind::invalid,
                "The request's method or URL has a space or a line break. Percent-encode it.");
  }
  return with_headers(fmt::format("{} {} HTTP/1.1\r\n", method, target), headers, framing);
}

Result<std::string> response_head(int status, const Headers& headers, std::string_view framing) {
  namespace http = boost::beast::http;
  const std::string_view reason =
      http::obsolete_reason(http::int_to_status(static_cast<unsigned>(status)));
  return with_headers(fmt::format("HTTP/1.1 {} {}\r\n", status, reason), headers, framing);
}

}  // namespace seamline::net
