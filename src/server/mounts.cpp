#include "server/mounts.h"

#include <algorithm>
#include <array>

#include "api/api.h"
#include "guard/run.h"
#include "identity/identity.h"
#include "mcp/http.h"
#include "server/probes.h"
#include "web/web.h"

namespace seamline::server {
namespace {

// Makes a handler of a function that may block.
template <net::Response (*kAnswer)(Service&, const net::Request&)>
net::Task<> on_worker(Service& service, net::Request& request, net::Responder& responder) {
  net::Response response;
  std::function<void()> work = [&] { response = kAnswer(service, request); };
  std::string caller(net::bearer_token(request.headers));
  co_await service.workers.run_for(std::move(caller), std::move(work));
  co_await responder.send(std::move(response));
}

net::Task<> relay(Service& service, net::Request& request, net::Responder& responder) {
  return gateway::handle(*service.gateway, request, responder);
}

// A person's token has an allowance of its own, so that their agent can't lock them out.
Result<> admit_bearer(Service& service, const net::Request& request) {
  const auto principal = service.core->tokens().authenticate(net::bearer_token(request.headers));
  if (!principal) return {};
  if (principal->user.empty()) return service.quotas.admit_token(principal->token);
  // No user's name has a line break.
  return service.quotas.admit_request(
      principal->is_conversation() ? principal->user : UserName('\n' + principal->user.str()));
}

net::Response answer_api(Service& service, const net::Request& request) {
  if (const auto admitted = admit_bearer(service, request); !admitted) {
    return api::error_response(admitted.error());
  }
  return api::handle(*service.core, request);
}

net::Task<> serve_api(Service& service, net::Request& request, net::Responder& responder) {
  if (!api::is_heavy(request)) {
    co_await on_worker<answer_api>(service, request, responder);
    co_return;
  }
  std::stop_source client;
  request.abandoned = client.get_token();
  responder.on_hangup([client]() mutable { client.request_stop(); });
  net::Response response;
  std::function<void()> work = [&] {
    if (!client.stop_requested()) response = answer_api(service, request);
  };
  std::string caller(net::bearer_token(request.headers));
  co_await service.workers.run_heavy(std::move(caller), std::move(work));
  if (!client.stop_requested()) co_await responder.send(std::move(response));
}

net::Response answer_mcp(Service& service, const net::Request& request) {
  return mcp::handle(*service.core, request,
                     [&](const UserName& user) { return service.quotas.admit_request(user); });
}

net::Response answer_hook(Service& service, const net::Request& request) {
  guard::Run* const run = service.core->run();
  if (run == nullptr)
    return api::error_response({ErrorKind::not_found, "only `seamline run` takes hooks"});
  const auto output =
      json::Document::parse(request.body).and_then([&](const json::Document& event) {
        return run->hear(net::bearer_token(request.headers), event.root());
      });
  return output ? net::json_response(200, *output) : api::error_response(output.error());
}

net::Response mcp_error(std::string_view /*path*/, const Error& error) {
  return mcp::error_response(error);
}

net::Response answer_panel(Service& service, const net::Request& request) {
  return web::handle(*service.core, request);
}

net::Response api_error(std::string_view /*path*/, const Error& error) {
  return api::error_response(error);
}

// The first that fits is taken, and the last fits every path.
constexpr auto kMounts = std::to_array<Mount>({
    {"gateway", "/v1", relay, gateway::error_response},
    {"gateway", "/openai", relay, gateway::error_response},
    {"api", "/api", serve_api, api_error},
    {"mcp", "/mcp", on_worker<answer_mcp>, mcp_error},
    {"hook", "/hook", on_worker<answer_hook>, api_error},
    {"panel", "/", on_worker<answer_panel>, api_error},
    {"panel", "/panel", on_worker<answer_panel>, api_error},
    {"health", "/healthz", answer_readiness, api_error, false},
    {"health", "/livez", answer_liveness, api_error, false},
    {"metrics", "/metrics", answer_metrics, api_error, false},
    {"other", "", relay, gateway::error_response},
});

}  // namespace

net::Task<Result<>> check_is_known(Service& service, const net::Request& head) {
  Result<> known;
  if (identity::is_local(head)) co_return known;
  std::function<void()> work = [&] {
    const access::Tokens& tokens = service.core->tokens();
    const std::string* own = net::find_header(head.headers, "X-Seamline-Token");
    const bool is_gateways = mount_at(head.path()).handle == relay;
    const auto principal =
        is_gateways ? identity::authenticate(tokens, head)
                    : tokens.authenticate(own != nullptr ? *own : net::bearer_token(head.headers));
    if (!principal) known = fail(principal.error());
  };
  co_await service.workers.run(std::move(work));
  co_return known;
}

const Mount& mount_at(std::string_view path) {
  return *std::find_if(kMounts.begin(), std::prev(kMounts.end()), [&](const Mount& mount) {
    return path.starts_with(mount.path) &&
           (path.size() == mount.path.size() || path[mount.path.size()] == '/');
  });
}

}  // namespace seamline::server
