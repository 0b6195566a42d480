#include "server/service.h"

namespace seamline::server {

Result<std::shared_ptr<Service>> Service::create(Lasting lasting, std::shared_ptr<guard::Core> core,
                                                 Settings settings) {
  auto provider = net::Client::create({settings.upstream_url, settings.upstream_ca_file,
                                       settings.connect_timeout, settings.silence_timeout});
  if (!provider) return fail(provider.error());
  auto gateway = std::make_unique<gateway::Context>(
      gateway::Context{.core = *core,
                       .provider = **provider,
                       .workers = lasting.workers,
                       .limits = {settings.max_json_depth, settings.max_turns}});
  return std::make_shared<Service>(Service{lasting, std::move(settings), std::move(core),
                                           std::move(*provider), std::move(gateway)});
}

}  // namespace seamline::server
