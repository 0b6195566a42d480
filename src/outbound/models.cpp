#include "outbound/models.h"

#include "chat_memory/extraction.h"
#include "memory/extraction_queue.h"
#include "outbound/remote_embedder.h"
#include "outbound/remote_extractor.h"

namespace seamline::outbound {
namespace {

// `step` says whether there is more to do.
Result<> drain(const std::stop_token& stop, const std::function<Result<bool>()>& step) {
  while (!stop.stop_requested()) {
    const Result<bool> has_more = step();
    if (!has_more && !stop.stop_requested()) return fail(has_more.error());
    if (!has_more.value_or(false)) break;
  }
  return {};
}

}  // namespace

Result<> attach_models(const policy::MemoryRules& rules, recall::Embeddings& embeddings) {
  if (!rules.extraction.url.empty()) {
    if (auto endpoint = Endpoint::open("extraction", rules.extraction); !endpoint) {
      return fail(endpoint.error());
    }
  }
  if (rules.embeddings.url.empty()) return {};
  return Endpoint::open("embeddings", rules.embeddings).map([&](Endpoint endpoint) {
    embeddings.attach(std::make_shared<RemoteEmbedder>(std::move(endpoint)));
  });
}

Result<> embed_missing(recall::Embeddings& embeddings, const std::stop_token& stop) {
  if (!embeddings.is_configured()) return {};
  embeddings.drop_other_models();
  return drain(stop, [&] { return embeddings.catch_up({}); });
}

Result<> extract_queued(const chat_memory::Services& services, ledger::Ledger& ledger,
                        const std::stop_token& stop) {
  const policy::ModelEndpoint& settings = services.policy.memory.extraction;
  if (settings.url.empty() || !memory::ExtractionQueue(services.store).has_due()) return {};
  auto endpoint = Endpoint::open("extraction", settings);
  if (!endpoint) return fail(endpoint.error());
  RemoteExtractor extractor(std::move(*endpoint), stop);
  return drain(stop, [&] { return chat_memory::extract_next(services, ledger, extractor); });
}

}  // namespace seamline::outbound
