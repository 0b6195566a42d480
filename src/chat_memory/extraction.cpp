#include "chat_memory/extraction.h"

#include <algorithm>

#include "chat_memory/changes.h"
#include "memory/claims.h"
#include "memory/extraction_queue.h"
#include "memory/terms.h"

namespace seamline::chat_memory {
namespace {

using history::Turn;
using memory::ExtractionJob;
using memory::Fact;

constexpr std::size_t kMaxSaidChars = 4000;
constexpr std::size_t kMaxContextChars = 500;
constexpr std::size_t kKnownFacts = 10;
constexpr std::size_t kMaxFacts = 10;
// Delays double up to an hour, so an endpoint may be down for two days.
constexpr std::int64_t kMaxAttempts = 60;
constexpr std::int64_t kMaxHopelessAttempts = 3;
constexpr std::chrono::seconds kLongestDelay = std::chrono::hours(1);

// A queued turn, and the conversation as it stood then.
struct QueuedTurn {
  std::shared_ptr<ledger::Record> record;  // Keeps the turns alive.
  const Turn* turn = nullptr;              // Null if it has been erased or revoked.
  const Turn* before = nullptr;
  std::vector<const Turn*> turns;
  bool tainted = true;
};

QueuedTurn queued_turn_of(const Services& services, ledger::Ledger& ledger,
                          const ExtractionJob& job) {
  QueuedTurn source{services.store.database().read(
      [&](store::Reader& reader) { return ledger.find(reader, job.conversation); })};
  if (!source.record || source.record->header.user != job.principal.user) return source;
  const std::lock_guard lock(source.record->mutex);
  const history::Conversation& conversation = source.record->conversation;
  const Turn* turn = conversation.find(history::TurnId(job.turn));
  if (turn == nullptr || conversation.is_revoked(*turn)) return source;
  source.turn = turn;
  source.before = conversation.parent_of(turn);
  const auto all = conversation.turns();
  source.turns.assign(all.begin(), std::ranges::find(all, turn) + 1);
  source.tainted =
      conversation.damaged() || std::ranges::any_of(source.turns, &Turn::has_untrusted);
  return source;
}

// Nothing untrusted is in it, so nothing untrusted can steer the model.
memory::Utterance utterance_of(const Services& services, const ExtractionJob& job,
                               const QueuedTurn& source) {
  const auto safe = [&](std::string_view text, std::size_t max_chars) {
    return text::shorten(services.secrets.mask(text::trim(text)), max_chars);
  };
  memory::Utterance utterance{safe(source.turn->own_words(), kMaxSaidChars)};
  if (source.before != nullptr && source.before->role == history::Role::assistant &&
      !source.tainted) {
    utterance.asked = safe(source.before->own_text(), kMaxContextChars);
  }
  const auto recalled = services.retriever.recall(job.principal, {.user = job.principal.user,
                                                                  .text = utterance.said,
                                                                  .limit = kKnownFacts,
                                                                  .words_only = true});
  for (const recall::Hit& hit : recalled.value_or(recall::Recalled()).hits) {
    if (hit.entry.latest.trust < memory::Trust::unconfirmed) continue;
    utterance.known.push_back({hit.entry.id, safe(memory::text_of(hit.entry), kMaxContextChars)});
  }
  return utterance;
}

void propose(const Services& services, store::Transaction& transaction, const ExtractionJob& job,
             const QueuedTurn& source, const memory::Utterance& utterance, const Fact& fact) {
  // One late night doesn't replace a habit, whatever the model thinks.
  const bool replaces =
      std::ranges::count(utterance.known, fact.id, &Fact::id) > 0 && !memory::is_passing(fact.text);
  // The extraction model saw nothing untrusted, and no turn but this one.
  const Chat chat{job.principal, source.record->header, source.turns, {&source.turn, 1}, false};
  auto submission = submission_for(services, transaction, chat,
                                   {.operation = replaces ? Operation::replace : Operation::add,
                                    .id = fact.id,
                                    .fact = fact.text});
  if (submission) submission->change.reason_code = "extracted";
  const auto outcome = submission.and_then([&](const Submission& one) {
    return services.memories.submit(transaction, one.writer, one.change);
  });
  if (!outcome)
    log_skip(services, transaction, job.principal.user, job.conversation, outcome.error().message);
}

void retry_or_give_up(const Services& services, const ExtractionJob& job, const Error& error) {
  const memory::ExtractionQueue queue(services.store);
  if (job.attempts < (error.kind == ErrorKind::invalid ? kMaxHopelessAttempts : kMaxAttempts)) {
    const std::chrono::seconds delay(std::int64_t{1}
                                     << std::min<std::int64_t>(job.attempts - 1, 20));
    return queue.postpone(job, std::min(delay, kLongestDelay));
  }
  services.store.database().write([&](store::Transaction& transaction) {
    if (queue.finish(transaction, job))
      log_skip(services, transaction, job.principal.user, job.conversation, error.message);
  });
}

}  // namespace

Result<bool> extract_next(const Services& services, ledger::Ledger& ledger,
                          memory::Extractor& extractor) {
  const memory::ExtractionQueue queue(services.store);
  if (!queue.has_due()) return false;
  const auto job = queue.take(2 * services.policy.memory.extraction.timeout);
  if (!job) return true;

  const QueuedTurn source = queued_turn_of(services, ledger, *job);
  const auto utterance =
      source.turn == nullptr ? memory::Utterance() : utterance_of(services, *job, source);
  auto facts = utterance.said.empty() ? std::vector<Fact>() : extractor.extract(utterance);
  if (!facts) {
    retry_or_give_up(services, *job, facts.error());
    return fail(facts.error());
  }
  facts->resize(std::min(facts->size(), kMaxFacts));
  // The turn may have been revoked while the model worked.
  if (!facts->empty() && queued_turn_of(services, ledger, *job).turn == nullptr) facts->clear();
  services.store.database().write([&](store::Transaction& transaction) {
    if (!queue.finish(transaction, *job)) return;
    for (const Fact& fact : *facts) propose(services, transaction, *job, source, utterance, fact);
  });
  return true;
}

}  // namespace seamline::chat_memory
