#include "server/service.h"

#include "outbound/models.h"
#include "server/metrics.h"

namespace seamline::server {
namespace {

constexpr std::string_view kAnthropicUrl = "https://api.anthropic.com/v1";

std::unique_ptr<gateway::Context> gateway_of(Service& service) {
  const config::Settings& settings = service.settings;
  auto context = std::make_unique<gateway::Context>(gateway::Context{
      .core = *service.core,
      .provider = *service.providers.at(0),
      .workers = service.workers,
      .limits = {settings.max_json_depth, settings.max_turns, settings.max_body_bytes},
      .responses_provider = service.providers.at(1).get(),
      .messages_provider = service.providers.at(2).get()});
  context->admit = [&service](const access::Principal& principal, const UserName& user) {
    return service.quotas.admit_history(user)
        .and_then([&] { return service.quotas.admit_request(user); })
        .and_then([&] { return service.quotas.admit_token(principal.token); });
  };
  context->report = [&service](const gateway::Report& report) {
    service.metrics.count_exchange(report);
    if (report.new_bytes > 0) service.quotas.charge_history(report.user, report.new_bytes);
  };
  return context;
}

}  // namespace

std::array<std::string, 3> provider_urls(const config::Settings& settings) {
  const std::string& general = settings.upstream_url;
  // OpenAI has no Messages API, and must not be sent a key that is meant for Anthropic.
  const std::string messages(general == config::Settings().upstream_url ? kAnthropicUrl : general);
  return {general, settings.responses_url.empty() ? general : settings.responses_url,
          settings.messages_url.empty() ? messages : settings.messages_url};
}

Result<std::shared_ptr<Service>> Service::create(Lasting lasting, std::shared_ptr<guard::Core> core,
                                                 const config::Settings& settings) {
  if (const auto attached = outbound::attach_models(core->policy().memory, core->embeddings());
      !attached) {
    return fail(attached.error());
  }
  auto service = std::make_shared<Service>(Service{lasting, settings, std::move(core)});
  for (const std::string& url : provider_urls(settings)) {
    auto client = net::Client::create(
        {url, settings.upstream_ca_file, settings.connect_timeout, settings.silence_timeout});
    if (!client) return fail(client.error());
    service->providers.push_back(std::move(*client));
  }
  if (!settings.webhook_url.empty()) {
    auto webhook = outbound::Webhook::from_environment(
        settings.webhook_url, settings.webhook_secret_env, settings.webhook_ca_file.string());
    if (!webhook) return fail(webhook.error());
    service->webhook = std::move(*webhook);
  }
  service->core->log().observe([lasting](const UserName& user, std::string_view action,
                                         std::string_view outcome, std::size_t bytes) {
    lasting.metrics.count_event(action, outcome);
    if (!user.empty()) lasting.quotas.charge_history(user, bytes);
  });
  service->core->memories().limit_with(
      [lasting](const UserName& user) { return lasting.quotas.admit_history(user); });
  service->gateway = gateway_of(*service);
  lasting.quotas.set_limits({settings.requests_per_minute, settings.history_bytes_per_day,
                             settings.token_requests_per_minute});
  return service;
}

}  // namespace seamline::server
