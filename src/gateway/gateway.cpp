#include "gateway/gateway.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "gateway/identity.h"
#include "gateway/outlet.h"
#include "gateway/relay.h"

namespace seamline::gateway {
namespace {

// The API whose conversations are posted to `path`, if any.
const wire::Dialect* dialect_at(std::string_view path) {
  return path == "/v1/chat/completions" ? &wire::chat_completions() : nullptr;
}

// A provider may resolve dots and escapes, and so be led to another route.
bool names_a_model(std::string_view path) {
  const auto target = net::parse_target(path);
  return path.starts_with("/v1/models/") && target &&
         std::ranges::none_of(target->segments, [](const std::string& segment) {
           return text::contains(segment, "..") ||
                  segment.find_first_of("%\\") != std::string::npos;
         });
}

// No model answers a conversation on these routes.
bool needs_no_check(const net::Request& request) {
  const std::string_view path = request.path();
  if (request.method == "GET") return path == "/v1/models" || names_a_model(path);
  return request.method == "POST" && (path == "/v1/embeddings" || path == "/v1/moderations");
}

Error no_route(const net::Request& request) {
  const std::string route =
      text::printable(text::shorten(fmt::format("{} {}", request.method, request.path()), 100));
  if (!request.path().starts_with("/v1/")) {
    return {ErrorKind::not_found,
            fmt::format("there is no route {}; a client's base URL must end in /v1", route),
            "no_such_route"};
  }
  return {ErrorKind::forbidden,
          fmt::format("{} could carry a conversation that isn't checked, so it is not passed on; "
                      "use POST /v1/chat/completions",
                      route),
          "unchecked_route"};
}

}  // namespace

net::Task<> handle(const Context& context, net::Request& request, net::Responder& responder) {
  const wire::Dialect* dialect = dialect_at(request.path());
  if (dialect != nullptr && request.method == "POST") {
    co_await relay_checked(context, *dialect, request, responder);
  } else if (needs_no_check(request)) {
    co_await relay_unchecked(context, request, responder);
  } else {
    net::Response refusal = error_response(request.path(), no_route(request));
    co_await responder.send(std::move(refusal));
  }
}

net::Response error_response(std::string_view path, const Error& error) {
  const wire::Dialect* dialect = dialect_at(path);
  return response_for(dialect != nullptr ? *dialect : wire::chat_completions(), error);
}

}  // namespace seamline::gateway
