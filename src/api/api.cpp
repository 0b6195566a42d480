#include "api/api.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "api/error_types.h"
#include "api/route.h"
#include "base/text.h"

namespace seamline::api {
namespace {

constexpr std::string_view kRoot = "api/v1";
constexpr int kMethodNotAllowed = 405;

// If the path is the route's: its variable, or an empty text.
std::optional<std::string> match(const Route& route, const std::vector<std::string>& segments) {
  const std::string path = fmt::format("{}{}", kRoot, route.path);
  std::string id;
  const auto fits = [&](std::string_view pattern, const std::string& segment) {
    if (!pattern.starts_with('{')) return pattern == segment;
    id = segment;
    return !id.empty();
  };
  if (!std::ranges::equal(text::split(path, '/'), segments, fits)) return std::nullopt;
  return id;
}

net::Response guarded(net::Response response) {
  response.headers.emplace_back("Cache-Control", "no-store");
  response.headers.emplace_back("X-Content-Type-Options", "nosniff");
  return response;
}

net::Response respond(int status, const json::Object& body) {
  return guarded(net::json_response(status, body.str()));
}

net::Response respond_with(Download file) {
  return guarded({.headers = {{"Content-Type", fmt::format("{}; charset=utf-8", file.media_type)},
                              {"Content-Disposition",
                               fmt::format("attachment; filename=\"{}\"", file.file_name)}},
                  .body = std::move(file.content)});
}

Result<net::Response> run(const Route& route, Call call, const net::Target& target,
                          std::string_view body) {
  if (!route.roles.empty() && std::ranges::count(route.roles, call.principal.role) == 0) {
    std::vector<std::string_view> roles;
    for (const access::Role role : route.roles) roles.push_back(name_of(role));
    return fail(ErrorKind::forbidden,
                fmt::format("{} {} is not for the role {}; use a token of: {}", route.method,
                            route.path, name_of(call.principal.role), fmt::join(roles, ", ")));
  }
  if (route.takes_file) call.file = std::exchange(body, {});
  auto arguments = Arguments::read(target, route.query, body, route.body);
  if (!arguments) return fail(arguments.error());
  call.arguments = std::move(*arguments);
  if (route.download != nullptr) return route.download(call).map(respond_with);
  return route.handler(call).map([](const json::Object& answer) { return respond(200, answer); });
}

net::Response no_route(const net::Request& request, const std::vector<std::string_view>& methods) {
  const std::string path = text::printable(text::shorten(request.path(), 100));
  if (methods.empty()) {
    return error_response({ErrorKind::not_found, "the API has no route " + path, "no_such_route"});
  }
  const std::string allowed = fmt::to_string(fmt::join(methods, ", "));
  net::Response response = error_response(
      {ErrorKind::invalid, fmt::format("{} takes only {}", path, allowed), "method_not_allowed"});
  response.status = kMethodNotAllowed;
  response.headers.emplace_back("Allow", allowed);
  return response;
}

Result<access::Principal> authenticate(guard::Core& core, const net::Request& request) {
  const std::string_view secret = net::bearer_token(request.headers);
  if (secret.empty()) {
    return fail(ErrorKind::unauthenticated,
                "send the header \"Authorization: Bearer TOKEN\"; make a token with `seamline "
                "token create`",
                "missing_token");
  }
  return core.tokens().authenticate(secret);
}

}  // namespace

net::Response handle(guard::Core& core, const net::Request& request) {
  const bool is_public = std::ranges::any_of(route_table(), [&](const Route& route) {
    return route.roles.empty() && request.path() == fmt::format("/{}{}", kRoot, route.path);
  });
  if (is_public) return handle_as(core, {}, request);
  const auto principal = authenticate(core, request);
  return principal ? handle_as(core, *principal, request) : error_response(principal.error());
}

net::Response handle_as(guard::Core& core, const access::Principal& principal,
                        const net::Request& request) {
  const auto target = net::parse_target(request.target);
  if (!target) return error_response(target.error());
  // A path that is spelled out, such as /approvals/decide, wins over one with a variable.
  const bool is_spelled_out = std::ranges::any_of(
      route_table(), [&](const Route& route) { return match(route, target->segments) == ""; });
  std::vector<std::string_view> other_methods;
  for (const Route& route : route_table()) {
    auto id = match(route, target->segments);
    if (!id || id->empty() != is_spelled_out) continue;
    if (route.method == request.method) {
      auto answer = run(route,
                        {.core = core,
                         .principal = principal,
                         .id = std::move(*id),
                         .abandoned = request.abandoned},
                        *target, request.body);
      return answer ? std::move(*answer) : error_response(answer.error());
    }
    other_methods.push_back(route.method);
  }
  return no_route(request, other_methods);
}

bool is_heavy(const net::Request& request) {
  const auto target = net::parse_target(request.target);
  return target && std::ranges::any_of(route_table(), [&](const Route& route) {
           return route.is_heavy && route.method == request.method &&
                  match(route, target->segments);
         });
}

net::Response error_response(const Error& error) {
  const std::string_view type = kErrorTypes.at(static_cast<std::size_t>(error.kind));
  net::Response response =
      respond(net::status_of(error.kind),
              json::Object().set("error", json::Object()
                                              .set("type", type)
                                              .set("code", error.code.empty() ? type : error.code)
                                              .set("message", error.message)));
  net::add_advice(response, error);
  return response;
}

}  // namespace seamline::api
