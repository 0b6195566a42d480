#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <string>

#include "language/secrets.h"
#include "memory/entries.h"
#include "policy/policy.h"
#include "recall/embedder.h"
#include "recall/indexed_entry.h"
#include "recall/queries.h"

namespace seamline::recall {

// Embeds entries after they are written, so that no write waits for an endpoint. Thread-safe. All
// but the getters use the network, and must not run inside a transaction.
class Embeddings {
 public:
  Embeddings(store::Store& store, const memory::Entries& entries, language::SecretScanner secrets,
             const policy::ModelEndpoint& endpoint);

  void attach(std::shared_ptr<Embedder> embedder);
  bool is_configured() const { return !state_.empty(); }
  // The state of the index rows that this model has embedded.
  const std::string& state() const { return state_; }

  Result<Direction> embed_query(std::string_view query);
  // Embeds a batch of what is missing, of one user's or, for an empty owner, anyone's. Returns
  // whether more is missing.
  Result<bool> catch_up(const Owner& owner);
  // The first call marks as missing what another model has embedded.
  void drop_other_models();

 private:
  Result<std::vector<Embedding>> call(std::span<const std::string> texts);
  Result<std::vector<Embedding>> call_past_refusals(std::span<const std::string> texts);
  void fit_batch_size(std::size_t sent, std::chrono::duration<double> taken);
  void save(store::Transaction& transaction, queries::IndexRow row,
            const Embedding& embedding) const;

  store::Store& store_;
  const memory::Entries& entries_;
  language::SecretScanner secrets_;
  std::string state_;
  std::chrono::milliseconds batch_time_;  // How long a batch should take.

  std::once_flag dropped_;
  std::timed_mutex batch_mutex_;  // Keeps two threads from paying for the same batch.
  std::size_t batch_size_ = 8;    // Guarded by it.
  std::mutex mutex_;              // Guards the rest.
  std::shared_ptr<Embedder> embedder_;
  Error last_failure_;
  Time paused_until_;
};

}  // namespace seamline::recall
