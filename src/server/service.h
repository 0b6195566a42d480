#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "base/result.h"
#include "config/settings.h"
#include "gateway/gateway.h"
#include "gateway/quotas.h"
#include "guard/core.h"
#include "net/client.h"
#include "net/workers.h"
#include "outbound/webhook.h"

namespace seamline::server {

class Metrics;
class Readiness;

// The parts of a node that a reload leaves alone.
struct Lasting {
  net::Workers& workers;
  Metrics& metrics;
  gateway::Quotas& quotas;
  Readiness& readiness;
};

// The base URLs for Chat Completions, Responses and Messages.
std::array<std::string, 3> provider_urls(const config::Settings& settings);

// All that routes and jobs work with under one configuration. A reload makes another, and requests
// that are under way keep the one that they began with.
struct Service : Lasting {
  static Result<std::shared_ptr<Service>> create(Lasting lasting, std::shared_ptr<guard::Core> core,
                                                 const config::Settings& settings);

  config::Settings settings;
  std::shared_ptr<guard::Core> core;
  std::vector<std::unique_ptr<net::Client>> providers;  // One for each of provider_urls().
  std::unique_ptr<gateway::Context> gateway;
  std::unique_ptr<outbound::Webhook> webhook;  // Null if there is none.
};

}  // namespace seamline::server
