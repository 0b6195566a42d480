#include "recall/embeddings.h"

#include "base/text.h"
#include "memory/terms.h"

namespace seamline::recall {
namespace {

constexpr std::size_t kLargestBatch = 32;
// A query may have to queue behind a batch, and must still be answered in time.
constexpr int kBatchesPerTimeout = 3;
constexpr std::size_t kMaxChars = 2000;
// After a failure, requests don't each wait for an endpoint that is down.
constexpr std::chrono::seconds kPause{3};
constexpr std::chrono::seconds kLongestWaitForBatch{1};

}  // namespace

Embeddings::Embeddings(store::Store& store, const memory::Entries& entries,
                       language::SecretScanner secrets, const policy::ModelEndpoint& endpoint)
    : store_(store),
      entries_(entries),
      secrets_(std::move(secrets)),
      state_(endpoint.url.empty() ? "" : "model " + endpoint.model),
      batch_time_(endpoint.timeout / kBatchesPerTimeout) {}

void Embeddings::attach(std::shared_ptr<Embedder> embedder) {
  const std::lock_guard lock(mutex_);
  embedder_ = std::move(embedder);
}

Result<std::vector<Embedding>> Embeddings::call(std::span<const std::string> texts) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Embedder> embedder = embedder_;
  if (!embedder)
    return fail(ErrorKind::upstream_failed, "this process calls no embeddings endpoint");
  if (store_.now() < paused_until_) return fail(last_failure_);
  lock.unlock();
  store_.database().refresh();  // No view stays open over the network.
  auto embeddings = embedder->embed(texts);
  const auto failed_as = [&](ErrorKind kind) { return embeddings.error().kind == kind; };
  // A batch that takes too long says nothing of how a query would fare.
  if (!embeddings && !failed_as(ErrorKind::invalid) &&
      !(failed_as(ErrorKind::upstream_timeout) && texts.size() > 1)) {
    lock.lock();
    last_failure_ = embeddings.error();
    paused_until_ = store_.now() + kPause;
  }
  return embeddings;
}

// A text that the endpoint refuses gets no embedding, or it would hold up the rest for ever.
Result<std::vector<Embedding>> Embeddings::call_past_refusals(std::span<const std::string> texts) {
  auto embeddings = call(texts);
  if (embeddings || embeddings.error().kind != ErrorKind::invalid) return embeddings;
  // An endpoint that refuses everything is misconfigured, and no text is to blame.
  if (auto harmless = embed_query("hello"); !harmless) return fail(harmless.error());
  std::vector<Embedding> singly;
  for (const std::string& text : texts) {
    auto one = call({&text, 1});
    if (!one && one.error().kind != ErrorKind::invalid) return one;
    singly.push_back(one ? std::move(one->front()) : Embedding());
  }
  return singly;
}

Result<Direction> Embeddings::embed_query(std::string_view query) {
  const std::string text = text::shorten(query, kMaxChars);
  return call({&text, 1}).map([](const auto& embeddings) {
    return Direction::of(embeddings.front());
  });
}

Result<bool> Embeddings::catch_up(const Owner& owner) {
  const auto is_any_missing = [&] {
    return store_.database().read(
        [&](store::Reader& reader) { return !queries::unembedded(reader, owner, 1).empty(); });
  };
  if (!is_any_missing()) return false;
  const std::unique_lock lock(batch_mutex_, kLongestWaitForBatch);
  if (!lock) return true;

  std::vector<queries::IndexRow> rows;
  std::vector<std::string> texts;
  store_.database().read([&](store::Reader& reader) {
    rows = queries::unembedded(reader, owner, batch_size_);
    texts.clear();
    for (const queries::IndexRow& row : rows) {
      // An entry that was edited in the database is never recalled, whatever its embedding.
      const auto entry = entries_.find(reader, row.memory);
      texts.push_back(entry ? text::shorten(secrets_.mask(memory::text_of(*entry)), kMaxChars)
                            : "-");
    }
  });
  if (rows.empty()) return false;
  const Time began = store_.now();
  const auto embeddings = call_past_refusals(texts);
  fit_batch_size(texts.size(), store_.now() - began);
  if (!embeddings) return fail(embeddings.error());

  store_.database().write([&](store::Transaction& transaction) {
    for (std::size_t at = 0; at < rows.size(); ++at)
      save(transaction, rows[at], embeddings->at(at));
  });
  return is_any_missing();
}

// On a slow endpoint a fixed size would time out for ever.
void Embeddings::fit_batch_size(std::size_t sent, std::chrono::duration<double> taken) {
  const double fitting = static_cast<double>(sent) * (batch_time_ / taken);
  batch_size_ = taken.count() > 0 && fitting < kLargestBatch
                    ? std::max<std::size_t>(static_cast<std::size_t>(fitting), 1)
                    : kLargestBatch;
}

void Embeddings::save(store::Transaction& transaction, queries::IndexRow row,
                      const Embedding& embedding) const {
  // The entry may have changed, or its user been erased, while the endpoint worked.
  if (queries::revision_of(transaction, row.owner, row.memory) != row.revision) return;
  auto indexed = decode_indexed(store_.codec().decode(row.owner, row.body).value_or(""));
  if (indexed) indexed->direction = Direction::of(embedding);
  row.state = indexed ? std::string_view(state_) : queries::kGone;
  row.body =
      store_.codec().encode(row.owner, indexed ? encode(*indexed) : "", store::Secrecy::plain);
  queries::set_embedding(transaction, row);
}

void Embeddings::drop_other_models() {
  std::call_once(dropped_, [&] {
    store_.database().write([&](store::Transaction& transaction) {
      queries::drop_other_embeddings(transaction, state_);
    });
  });
}

}  // namespace seamline::recall
