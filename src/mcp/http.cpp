#include "mcp/http.h"

#include <fmt/core.h>

#include "identity/identity.h"
#include "mcp/protocol.h"

namespace seamline::mcp {
namespace {

constexpr int kMethodNotAllowed = 405;

net::Response respond(Reply reply) {
  if (reply.body.empty()) return {.status = reply.status};
  net::Response response = net::json_response(reply.status, std::move(reply.body));
  response.headers.emplace_back("Cache-Control", "no-store");
  return response;
}

bool is_from_foreign_page(const net::Request& request) {
  const std::string* origin = net::find_header(request.headers, "Origin");
  const std::string* host = net::find_header(request.headers, "Host");
  return origin != nullptr &&
         (host == nullptr || (*origin != "http://" + *host && *origin != "https://" + *host));
}

// MCP clients send a bearer token. Without one, the gateway's rules apply.
Result<access::Principal> authenticate(guard::Core& core, const net::Request& request) {
  if (net::find_header(request.headers, "Authorization") != nullptr) {
    return core.tokens().authenticate(net::bearer_token(request.headers));
  }
  return identity::authenticate(core.tokens(), request);
}

Result<Caller> caller_of(guard::Core& core, const net::Request& request) {
  if (is_from_foreign_page(request)) {
    return fail(ErrorKind::forbidden, "a web page of another origin may not use MCP here");
  }
  auto principal = authenticate(core, request);
  if (!principal) return fail(principal.error());
  if (!principal->is_conversation()) {
    return fail(ErrorKind::forbidden,
                fmt::format("MCP takes no token of the role {}, since an agent must not hold one; "
                            "make a token with `seamline token create --role agent --user NAME`",
                            name_of(principal->role)));
  }
  const bool names_user = net::find_header(request.headers, "X-Seamline-User") != nullptr;
  if (principal->user.empty() && !names_user) {
    return fail(ErrorKind::invalid,
                "this token serves any user, so name one in the header X-Seamline-User");
  }
  // Serving `local` instead would mix this user's memories with everyone else's.
  if (principal->token.empty() && names_user) {
    return fail(
        ErrorKind::unauthenticated,
        "X-Seamline-User needs a token; make one with `seamline token create --role agent`");
  }
  auto user = identity::user_of(*principal, request, "");
  if (!user) return fail(user.error());
  auto session = identity::conversation_of(request);
  if (!session) return fail(session.error());
  return Caller{core, std::move(*principal), std::move(*user), std::move(*session)};
}

}  // namespace

net::Response handle(guard::Core& core, const net::Request& request, const Admit& admit) {
  if (request.path() != "/mcp" && request.path() != "/mcp/") {
    return error_response({ErrorKind::not_found, "MCP is served at /mcp alone"});
  }
  const auto caller = caller_of(core, request);
  if (!caller) return error_response(caller.error());
  if (const auto admitted = admit(caller->user); !admitted) return error_response(admitted.error());
  if (request.method == "POST") return respond(answer(*caller, request.body, &request.headers));
  net::Response response = error_response({ErrorKind::invalid, "/mcp takes only POST"});
  response.status = kMethodNotAllowed;
  response.headers.emplace_back("Allow", "POST");
  return response;
}

net::Response error_response(const Error& error) {
  net::Response response = respond(refusal(error));
  net::add_advice(response, error);
  return response;
}

}  // namespace seamline::mcp
