#include "net/http.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <optional>

#include "base/crypto.h"
#include "base/text.h"

namespace seamline::net {
namespace {

constexpr auto kHopByHop = std::to_array<std::string_view>(
    {"accept-encoding", "connection", "content-digest", "content-length", "content-md5", "expect",
     "host", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection", "te",
     "trailer", "transfer-encoding", "upgrade"});

bool is_among(std::string_view name, const auto& names) {
  return std::ranges::any_of(names, [&](std::string_view other) {
    return text::equal_ignoring_case(name, text::trim(other));
  });
}

Result<std::string> percent_decode(std::string_view encoded, char meaning_of_plus) {
  std::string decoded;
  for (std::size_t i = 0; i < encoded.size(); ++i) {
    if (encoded[i] != '%') {
      decoded += encoded[i] == '+' ? meaning_of_plus : encoded[i];
      continue;
    }
    const auto byte = from_hex(text::lower(encoded.substr(i + 1, 2)));
    if (!byte || byte->size() != 1) {
      return fail(ErrorKind::invalid,
                  "The URL has a % without two hex digits after it. Write a literal % as %25.");
    }
    decoded += *byte;
    i += 2;
  }
  if (!text::is_utf8(decoded)) {
    return fail(ErrorKind::invalid, "The URL isn't UTF-8. Encode text as UTF-8, then escape it.");
  }
  return decoded;
}

}  // namespace

const std::string* find_header(const Headers& headers, std::string_view name) {
  const auto found = std::ranges::find_if(
      headers, [&](const Header& header) { return text::equal_ignoring_case(header.first, name); });
  return found == headers.end() ? nullptr : &found->second;
}

std::string_view bearer_token(const Headers& headers) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string* header = find_header(headers, "Authorization");
  const std::string_view value = header == nullptr ? std::string_view() : *header;
  if (!text::equal_ignoring_case(value.substr(0, kScheme.size()), kScheme)) return {};
  return text::trim(value.substr(kScheme.size()));
}

std::chrono::seconds retry_after(const Headers& headers, Time now) {
  const std::string* header = find_header(headers, "Retry-After");
  if (header == nullptr) return {};
  std::int64_t seconds = text::parse_integer(*header).value_or(0);
  if (std::tm date{}; strptime(header->c_str(), "%a, %d %b %Y %H:%M:%S GMT", &date) != nullptr) {
    seconds = timegm(&date) - to_millis(now) / 1000;
  }
  return std::chrono::seconds(std::max<std::int64_t>(seconds, 0));
}

Headers end_to_end(const Headers& headers) {
  std::vector<std::string_view> named;
  for (const auto& [name, value] : headers) {
    if (!text::equal_ignoring_case(name, "connection")) continue;
    std::ranges::copy(text::split(value, ','), std::back_inserter(named));
  }
  Headers kept;
  kept.reserve(headers.size());
  std::ranges::copy_if(headers, std::back_inserter(kept), [&](const Header& header) {
    return !is_among(header.first, kHopByHop) && !is_among(header.first, named);
  });
  return kept;
}

Result<Target> parse_target(std::string_view target) {
  const std::size_t mark = target.find('?');
  Target parsed;
  for (const std::string_view encoded : text::split(target.substr(0, mark), '/')) {
    if (encoded.empty()) continue;
    auto segment = percent_decode(encoded, '+');
    if (!segment) return fail(segment.error());
    parsed.segments.push_back(std::move(*segment));
  }
  if (mark == std::string_view::npos) return parsed;

  for (const std::string_view parameter : text::split(target.substr(mark + 1), '&')) {
    if (parameter.empty()) continue;
    const std::size_t equals = parameter.find('=');
    auto name = percent_decode(parameter.substr(0, equals), ' ');
    auto value =
        percent_decode(equals == std::string_view::npos ? "" : parameter.substr(equals + 1), ' ');
    if (!name) return fail(name.error());
    if (!value) return fail(value.error());
    parsed.query.emplace_back(std::move(*name), std::move(*value));
  }
  return parsed;
}

int status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::invalid:
      return 400;
    case ErrorKind::unauthenticated:
      return 401;
    case ErrorKind::forbidden:
      return 403;
    case ErrorKind::not_found:
      return 404;
    case ErrorKind::conflict:
      return 409;
    case ErrorKind::too_large:
      return 413;
    case ErrorKind::over_quota:
      return 429;
    case ErrorKind::upstream_failed:
      return 502;
    case ErrorKind::upstream_timeout:
      return 504;
    case ErrorKind::unavailable:
      return 503;
    case ErrorKind::internal:
      break;
  }
  return 500;
}

Response json_response(int status, std::string body) {
  return {status, {{"Content-Type", "application/json"}}, std::move(body)};
}

void add_advice(Response& response, const Error& error) {
  if (error.kind == ErrorKind::unauthenticated) {
    response.headers.emplace_back("WWW-Authenticate", "Bearer");
  }
  if (error.retry_after_seconds > 0) {
    response.headers.emplace_back("Retry-After", std::to_string(error.retry_after_seconds));
  }
}

}  // namespace seamline::net
