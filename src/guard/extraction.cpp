#include "guard/extraction.h"

#include <fmt/core.h>

#include <algorithm>

#include "guard/memory_notes.h"
#include "guard/memory_requests.h"
#include "guard/provenance.h"
#include "memory/claims.h"
#include "memory/extraction_queue.h"
#include "memory/terms.h"

namespace seamline::guard {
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
  std::shared_ptr<history::Record> record;  // Keeps the turns alive.
  const Turn* turn = nullptr;               // Null if it has been erased or revoked.
  const Turn* before = nullptr;
  std::vector<const Turn*> turns;
  bool tainted = true;
};

QueuedTurn queued_turn_of(Core& core, const ExtractionJob& job) {
  QueuedTurn source{core.store().database().read(
      [&](store::Reader& reader) { return core.ledger().find(reader, job.conversation); })};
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
memory::Utterance utterance_of(Core& core, const ExtractionJob& job, const QueuedTurn& source) {
  const auto safe = [&](std::string_view text, std::size_t max_chars) {
    return text::shorten(core.secrets().mask(text::trim(text)), max_chars);
  };
  memory::Utterance utterance{safe(source.turn->own_words(), kMaxSaidChars)};
  if (source.before != nullptr && source.before->role == history::Role::assistant &&
      !source.tainted) {
    utterance.asked = safe(source.before->own_text(), kMaxContextChars);
  }
  const auto recalled = core.memories().recall(job.principal, {.user = job.principal.user,
                                                               .text = utterance.said,
                                                               .limit = kKnownFacts,
                                                               .words_only = true});
  for (const memory::Hit& hit : recalled.value_or(memory::Recalled()).hits) {
    if (hit.entry.latest.trust < memory::Trust::unconfirmed) continue;
    utterance.known.push_back({hit.entry.id, safe(memory::text_of(hit.entry), kMaxContextChars)});
  }
  return utterance;
}

void propose(Core& core, store::Transaction& transaction, const ExtractionJob& job,
             const QueuedTurn& source, const memory::Utterance& utterance, const Fact& fact) {
  memory::Writer writer = proposer_for(job.principal);
  writer.provenance = provenance_in(source.turns, source.tainted, fact.text);
  writer.provenance.conversation = job.conversation;
  if (writer.provenance.untrusted_source.empty()) writer.provenance.turns = {job.turn};
  memory::Change change{.user = job.principal.user,
                        .value = {fact.text},
                        .session = session_of(source.record->header),
                        .reason = fmt::format("extracted from turn {}", source.turn->number),
                        .reason_code = "extracted"};
  if (!writer.may_use(change.name_space)) change.name_space = memory::kGuestNamespace;
  // One late night doesn't replace a habit, whatever the model thinks.
  if (std::ranges::count(utterance.known, fact.id, &Fact::id) > 0 &&
      !memory::is_passing(fact.text)) {
    change.action = memory::Action::edit;
    change.id = fact.id;
    writer.provenance.is_update = true;
  }
  if (const auto outcome = core.memories().submit(transaction, writer, change); !outcome) {
    core.log().append(transaction, {.user = job.principal.user,
                                    .action = "extraction.skip",
                                    .subject = job.conversation.str(),
                                    .outcome = "skipped",
                                    .changed_by = writer.label,
                                    .reason = outcome.error().message});
  }
}

void retry_or_give_up(Core& core, const ExtractionJob& job, const Error& error) {
  const memory::ExtractionQueue queue(core.store());
  if (job.attempts < (error.kind == ErrorKind::invalid ? kMaxHopelessAttempts : kMaxAttempts)) {
    const std::chrono::seconds delay(std::int64_t{1}
                                     << std::min<std::int64_t>(job.attempts - 1, 20));
    return queue.postpone(job, std::min(delay, kLongestDelay));
  }
  core.store().database().write([&](store::Transaction& transaction) {
    if (!queue.finish(transaction, job)) return;
    core.log().append(transaction, {.user = job.principal.user,
                                    .action = "extraction.skip",
                                    .subject = job.conversation.str(),
                                    .outcome = "failed",
                                    .changed_by = "gateway",
                                    .reason = error.message});
  });
}

}  // namespace

Result<bool> extract_next(Core& core, memory::Extractor& extractor) {
  const memory::ExtractionQueue queue(core.store());
  if (!queue.has_due()) return false;
  const auto job = queue.take(2 * core.policy().memory.extraction.timeout);
  if (!job) return true;

  const QueuedTurn source = queued_turn_of(core, *job);
  const auto utterance =
      source.turn == nullptr ? memory::Utterance() : utterance_of(core, *job, source);
  auto facts = utterance.said.empty() ? std::vector<Fact>() : extractor.extract(utterance);
  if (!facts) {
    retry_or_give_up(core, *job, facts.error());
    return fail(facts.error());
  }
  facts->resize(std::min(facts->size(), kMaxFacts));
  // The turn may have been revoked while the model worked.
  if (!facts->empty() && queued_turn_of(core, *job).turn == nullptr) facts->clear();
  core.store().database().write([&](store::Transaction& transaction) {
    if (!queue.finish(transaction, *job)) return;
    for (const Fact& fact : *facts) propose(core, transaction, *job, source, utterance, fact);
  });
  return true;
}

}  // namespace seamline::guard
