#include "outbound/models.h"

#include "chat_memory/extraction.h"
#include "memory/extraction_queue.h"
#include "memory/search.h"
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

Result<> attach_models(guard::Core& core) {
  const policy::MemoryRules& rules = core.policy().memory;
  if (!rules.extraction.url.empty()) {
    if (auto endpoint = Endpoint::open("extraction", rules.extraction); !endpoint) {
      return fail(endpoint.error());
    }
  }
  if (rules.embeddings.url.empty()) return {};
  return Endpoint::open("embeddings", rules.embeddings).map([&](Endpoint endpoint) {
    core.memories().search().embeddings().attach(
        std::make_shared<RemoteEmbedder>(std::move(endpoint)));
  });
}

Result<> embed_missing(guard::Core& core, const std::stop_token& stop) {
  memory::Embeddings& embeddings = core.memories().search().embeddings();
  if (!embeddings.is_configured()) return {};
  embeddings.drop_other_models();
  return drain(stop, [&] { return embeddings.catch_up({}); });
}

Result<> extract_queued(guard::Core& core, const std::stop_token& stop) {
  const policy::ModelEndpoint& settings = core.policy().memory.extraction;
  if (settings.url.empty() || !memory::ExtractionQueue(core.store()).has_due()) return {};
  auto endpoint = Endpoint::open("extraction", settings);
  if (!endpoint) return fail(endpoint.error());
  RemoteExtractor extractor(std::move(*endpoint), stop);
  return drain(stop, [&] {
    return chat_memory::extract_next(core.memory_services(), core.ledger(), extractor);
  });
}

}  // namespace seamline::outbound
