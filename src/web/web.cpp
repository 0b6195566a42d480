#include "web/web.h"

#include <fmt/core.h>

#include "access/sign_in.h"
#include "api/api.h"
#include "base/json.h"
#include "base/text.h"
#include "web/files.h"

// A session's token travels in the Authorization header and never in a cookie. Other sites
// therefore can't send it, and other ports of the same host, which share cookies, don't get it.
namespace seamline::web {
namespace {

constexpr std::string_view kSessionPath = "/panel/session";
constexpr std::size_t kMaxSignInBytes = 1024;
constexpr int kNotModified = 304;
constexpr int kMethodNotAllowed = 405;

// With no Trusted Types policy allowed, the browser itself refuses to turn a string into markup.
constexpr std::string_view kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

std::string_view header(const net::Request& request, std::string_view name) {
  const std::string* value = net::find_header(request.headers, name);
  return value == nullptr ? std::string_view() : *value;
}

net::Response only_methods(std::string_view allowed) {
  net::Response response = api::error_response(
      {ErrorKind::invalid, fmt::format("this path takes only {}", allowed), "method_not_allowed"});
  response.status = kMethodNotAllowed;
  response.headers.emplace_back("Allow", allowed);
  return response;
}

net::Response send_file(const net::Request& request) {
  const File* file = find_file(request.path());
  if (file == nullptr) {
    return api::error_response({ErrorKind::not_found, "the panel has no such file"});
  }
  if (request.method != "GET" && request.method != "HEAD") return only_methods("GET, HEAD");
  const bool is_cached = text::contains(header(request, "If-None-Match"), file->etag);
  return {is_cached ? kNotModified : 200,
          {{"Content-Type", std::string(file->type)},
           {"ETag", std::string(file->etag)},
           {"Cache-Control", "no-cache"},
           {"Content-Security-Policy", std::string(kContentPolicy)},
           {"X-Frame-Options", "DENY"},
           {"X-Content-Type-Options", "nosniff"},
           {"Referrer-Policy", "no-referrer"},
           {"Cross-Origin-Opener-Policy", "same-origin"},
           {"Cross-Origin-Resource-Policy", "same-origin"}},
          std::string(is_cached ? std::string_view() : file->bytes)};
}

Result<json::Object> sign_in(guard::Core& core, const net::Request& request) {
  // Another site can send this type only after a preflight, which is never granted.
  if (!header(request, "Content-Type").starts_with("application/json")) {
    return fail(ErrorKind::invalid, "send the header \"Content-Type: application/json\"");
  }
  if (request.body.size() > kMaxSignInBytes) {
    return fail(ErrorKind::too_large, fmt::format("the body is over {} bytes", kMaxSignInBytes));
  }
  const auto body = json::Document::parse(request.body);
  if (!body) return fail(body.error());
  if (!(*body)["code"].is_string()) {
    return fail(ErrorKind::invalid, "the body needs \"code\": the last part of a sign-in link");
  }
  const auto session =
      access::SignIn(core.store(), core.log(), core.tokens()).redeem((*body)["code"].text());
  if (!session) return fail(session.error());
  return json::Object()
      .set("token", session->secret)
      .set("sign_out_code", core.tokens().sign_out_code(session->token.principal.token))
      .set("expires_at", session->token.expires_at);
}

Result<json::Object> sign_out(guard::Core& core, const net::Request& request) {
  const std::string_view secret = net::bearer_token(request.headers);
  if (secret.starts_with("tok_"))
    return core.tokens().sign_out(secret).map([] { return json::Object(); });
  const auto holder = core.tokens().authenticate(secret);
  if (!holder) return fail(holder.error());
  if (holder->is_conversation()) return fail(ErrorKind::forbidden, "this token is no session's");
  return core.tokens().revoke(holder->token, *holder).map([] { return json::Object(); });
}

}  // namespace

bool serves(std::string_view path) {
  return path == "/" || path.starts_with("/panel/");
}

net::Response handle(guard::Core& core, const net::Request& request) {
  if (request.path() != kSessionPath) return send_file(request);
  if (request.method != "POST" && request.method != "DELETE") return only_methods("POST, DELETE");
  const auto answer = request.method == "POST" ? sign_in(core, request) : sign_out(core, request);
  if (!answer) return api::error_response(answer.error());
  net::Response response = net::json_response(200, answer->str());
  response.headers.emplace_back("Cache-Control", "no-store");
  return response;
}

}  // namespace seamline::web
