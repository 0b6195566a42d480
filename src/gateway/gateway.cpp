#include "gateway/gateway.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "gateway/outlet.h"
#include "gateway/paths.h"
#include "gateway/relay.h"
#include "identity/identity.h"

namespace seamline::gateway {
namespace {

struct Route {
  std::string_view path;
  const wire::Dialect& (*dialect)();
  Treatment treatment;
};

constexpr auto kPosts = std::to_array<Route>({
    {"/chat/completions", wire::chat_completions, Treatment::checked},
    {"/responses", wire::openai_responses, Treatment::checked},
    {"/responses/compact", wire::openai_compaction, Treatment::checked},
    {"/responses/input_tokens", wire::openai_responses, Treatment::counted},
    {"/messages", wire::anthropic_messages, Treatment::checked},
    {"/messages/count_tokens", wire::anthropic_messages, Treatment::counted},
    {"/embeddings", wire::chat_completions, Treatment::unchecked},
    {"/moderations", wire::chat_completions, Treatment::unchecked},
});

// A provider may resolve dots and escapes, and so be led to another route.
bool names_a_model(std::string_view path) {
  const auto target = net::parse_target(path);
  return path.starts_with("/models/") && target &&
         std::ranges::none_of(target->segments, [](const std::string& segment) {
           return text::contains(segment, "..") ||
                  segment.find_first_of("%\\") != std::string::npos;
         });
}

std::optional<Route> route_of(const net::Request& request) {
  const std::string_view path = operation_of(request.path());
  if (request.method == "GET" && (path == "/models" || names_a_model(path))) {
    // Both vendors list their models here, and a client's key must reach only its own.
    const bool is_anthropics = net::find_header(request.headers, "anthropic-version") != nullptr;
    return Route{path, is_anthropics ? wire::anthropic_messages : wire::chat_completions,
                 Treatment::unchecked};
  }
  const auto* const found = std::ranges::find(kPosts, path, &Route::path);
  if (request.method != "POST" || found == kPosts.end()) return std::nullopt;
  return *found;
}

bool asks_for_websocket(const net::Request& request) {
  const std::string* upgrade = net::find_header(request.headers, "Upgrade");
  return upgrade != nullptr && text::equal_ignoring_case(*upgrade, "websocket") &&
         operation_of(request.path()) == "/responses";
}

// Codex falls back to HTTP on this status alone, and tries again on any other.
net::Response no_websocket() {
  net::Response response = response_for(
      wire::openai_responses(),
      {ErrorKind::invalid, "Responses isn't served over a WebSocket; POST to the same path",
       "no_websocket"});
  response.status = 426;
  return response;
}

Error no_route(const net::Request& request) {
  const std::string route =
      text::printable(text::shorten(fmt::format("{} {}", request.method, request.path()), 100));
  if (operation_of(request.path()).empty()) {
    return {ErrorKind::not_found,
            fmt::format("there is no route {}; a client's base URL must end in /v1", route),
            "no_such_route"};
  }
  if (request.path().starts_with("/v1/v1/")) {
    return {ErrorKind::not_found,
            fmt::format("there is no route {}; this client adds /v1 itself, so take it off the "
                        "base URL",
                        route),
            "no_such_route"};
  }
  return {ErrorKind::forbidden,
          fmt::format("{} could carry a conversation that isn't checked, so it is not passed on; "
                      "use POST /v1/chat/completions, /v1/responses or /v1/messages",
                      route),
          "unchecked_route"};
}

}  // namespace

net::Task<> handle(const Context& context, net::Request& request, net::Responder& responder) {
  const std::optional<Route> route = route_of(request);
  if (route) {
    co_await relay(context, route->dialect(), route->treatment, request, responder);
  } else {
    net::Response refusal = asks_for_websocket(request)
                                ? no_websocket()
                                : error_response(request.path(), no_route(request));
    co_await responder.send(std::move(refusal));
  }
}

net::Response error_response(std::string_view path, const Error& error) {
  const bool is_anthropics = text::contains(path, "/messages") && !path.starts_with("/openai/");
  return response_for(is_anthropics ? wire::anthropic_messages() : wire::chat_completions(), error);
}

}  // namespace seamline::gateway
