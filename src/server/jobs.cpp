#include "server/jobs.h"

#include <malloc.h>

#include <array>
#include <condition_variable>
#include <mutex>

#include "api/services.h"
#include "guard/codes.h"
#include "outbound/models.h"
#include "upkeep/chores.h"

namespace seamline::server {
namespace {

using namespace std::chrono_literals;

Result<> refresh_keys(Service& service, const std::stop_token& /*stop*/) {
  service.core->store().keys().refresh();
  return {};
}

Result<> write_checkpoints(Service& service, const std::stop_token& /*stop*/) {
  service.core->log().checkpoints().flush();
  return {};
}

Result<> forget_idle_users(Service& service, const std::stop_token& /*stop*/) {
  service.quotas.forget_idle();
  return {};
}

Result<> empty_idle_caches(Service& service, const std::stop_token& /*stop*/) {
  service.gateway->prefixes->forget_idle();
  service.core->forget_idle();
  return {};
}

// The allocator keeps what a long session has freed.
Result<> give_memory_back(Service& /*service*/, const std::stop_token& /*stop*/) {
  malloc_trim(0);
  return {};
}

Result<> run_chores(Service& service, const std::stop_token& stop) {
  const config::Settings& settings = service.settings;
  upkeep::run_chores(api::upkeep_services(*service.core),
                     {settings.keep_conversations, settings.keep_snapshots}, stop);
  return {};
}

Result<> call_webhook(Service& service, const std::stop_token& stop) {
  guard::Core& core = *service.core;
  if (service.webhook)
    return service.webhook->deliver(core.store(), core.log(), stop,
                                    guard::panel_url(core.policy()));
  audit::Outbox(core.store()).discard_due();
  return {};
}

Result<> embed_memories(Service& service, const std::stop_token& stop) {
  return outbound::embed_missing(service.core->embeddings(), stop);
}

Result<> extract_facts(Service& service, const std::stop_token& stop) {
  return outbound::extract_queued(service.core->memory_services(), service.core->ledger(), stop);
}

constexpr auto kJobs = std::to_array<Job>({
    {"keys", 1s, refresh_keys},
    {"checkpoints", 1s, write_checkpoints},
    {"quotas", 1min, forget_idle_users},
    {"caches", 5min, empty_idle_caches},
    {"memory", 10s, give_memory_back},
    {"embeddings", 1s, embed_memories},
    {"extraction", 1s, extract_facts},
    {"upkeep", 5min, run_chores},
    {"webhook", 1s, call_webhook},
});

}  // namespace

std::span<const Job> all_jobs() {
  return kJobs;
}

void repeat(const std::stop_token& stop, std::chrono::milliseconds pause,
            const std::function<void()>& work) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  do {
    work();
  } while (!stopped.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); }));
}

}  // namespace seamline::server
