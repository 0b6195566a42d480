#include "server/probes.h"

#include <spdlog/spdlog.h>

#include "api/api.h"
#include "api/services.h"
#include "identity/identity.h"
#include "server/metrics.h"
#include "server/readiness.h"
#include "upkeep/backlog.h"

namespace seamline::server {
namespace {

constexpr std::string_view kOk = R"({"status":"ok"})";

Result<> may_see_metrics(guard::Core& core, const net::Request& request) {
  if (identity::is_local(request)) return {};
  const std::string_view secret = net::bearer_token(request.headers);
  if (secret.empty()) {
    return fail(ErrorKind::unauthenticated,
                "from another machine, send the header \"Authorization: Bearer TOKEN\"; make a "
                "token with `seamline token create --role operator`",
                "missing_token");
  }
  const auto principal = core.tokens().authenticate(secret);
  if (!principal) return fail(principal.error());
  if (principal->role == access::Role::operator_ || principal->role == access::Role::admin) {
    return {};
  }
  return fail(ErrorKind::forbidden, "/metrics needs an operator's or an admin's token",
              "wrong_role");
}

// The other metrics matter most while the database is down.
std::vector<upkeep::Backlog> backlogs_if_readable(guard::Core& core) try {
  return upkeep::measure_backlogs(api::upkeep_services(core));
} catch (const std::runtime_error& error) {
  spdlog::error("cannot count the approvals that wait: {}", error.what());
  return {};
}

}  // namespace

net::Task<> answer_liveness(Service& /*service*/, net::Request& /*request*/,
                            net::Responder& responder) {
  net::Response response = net::json_response(200, std::string(kOk));
  co_await responder.send(std::move(response));
}

net::Task<> answer_readiness(Service& service, net::Request& /*request*/,
                             net::Responder& responder) {
  const bool is_ready = co_await service.readiness.check();
  net::Response response = is_ready
                               ? net::json_response(200, std::string(kOk))
                               : net::json_response(503, R"({"status":"database_unavailable"})");
  co_await responder.send(std::move(response));
}

net::Task<> answer_metrics(Service& service, net::Request& request, net::Responder& responder) {
  Result<> allowed;
  std::vector<upkeep::Backlog> backlogs;
  std::function<void()> work = [&] {
    allowed = may_see_metrics(*service.core, request);
    if (allowed) backlogs = backlogs_if_readable(*service.core);
  };
  if (!service.readiness.is_stuck()) {
    co_await service.workers.run(std::move(work));
  } else if (!identity::is_local(request)) {
    allowed = fail(ErrorKind::unavailable,
                   "the database doesn't answer, so no token can be checked", "store_unavailable");
  }
  net::Response response =
      allowed ? net::Response{200,
                              {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
                              service.metrics.render(backlogs)}
              : api::error_response(allowed.error());
  co_await responder.send(std::move(response));
}

bool probe_store(store::Store& store) try {
  store.database().read([](store::Reader& reader) { reader.integer("SELECT 1", {}); });
  const Result<> writable = store.database().check_writable(0);
  if (!writable) spdlog::error("{}", writable.error().message);
  return writable.has_value();
} catch (const std::exception& error) {
  spdlog::error("the database doesn't answer: {}", error.what());
  return false;
}

}  // namespace seamline::server
