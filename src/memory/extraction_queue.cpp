#include "memory/extraction_queue.h"

#include "base/fields.h"
#include "memory/extraction_queries.h"

namespace seamline::memory {
namespace {

std::string place_of(std::string_view turn) {
  return pack("memory_extractions", turn);
}

}  // namespace

bool ExtractionQueue::add(store::Transaction& transaction, const ExtractionJob& job) const {
  const access::Principal& principal = job.principal;
  const Owner owner = store_.codec().owner_of(principal.user);
  if (queries::extraction_count(transaction, owner) >= kMaxForEachUser) return false;
  const std::string bytes = pack(job.conversation, principal.role, principal.user, principal.token);
  queries::add(transaction,
               {job.turn, owner, 0, store_.codec().seal(owner, place_of(job.turn), bytes)},
               store_.now());
  return true;
}

bool ExtractionQueue::has_due() const {
  return store_.database().read(
      [&](store::Reader& reader) { return queries::first_due(reader, store_.now()).has_value(); });
}

std::optional<ExtractionJob> ExtractionQueue::take(std::chrono::milliseconds lease) const {
  return store_.database().write(
      [&](store::Transaction& transaction) -> std::optional<ExtractionJob> {
        const Time now = store_.now();
        const auto row = queries::first_due(transaction, now);
        if (!row || !queries::lease(transaction, *row, now + lease)) return std::nullopt;
        const auto bytes = store_.codec().open(row->owner, place_of(row->id), row->sealed.body,
                                               row->sealed.anchor);
        if (!bytes) {
          queries::remove_extraction(transaction, row->owner, row->id);
          return std::nullopt;
        }
        ExtractionJob job{.turn = row->id, .attempts = row->attempts + 1};
        access::Principal& principal = job.principal;
        FieldReader(*bytes).read(job.conversation, principal.role, principal.user, principal.token);
        return job;
      });
}

void ExtractionQueue::postpone(const ExtractionJob& job, std::chrono::milliseconds delay) const {
  store_.database().write([&](store::Transaction& transaction) {
    queries::set_due(transaction, job.turn, store_.now() + delay);
  });
}

bool ExtractionQueue::finish(store::Transaction& transaction, const ExtractionJob& job) const {
  return queries::remove_extraction(transaction, store_.codec().owner_of(job.principal.user),
                                    job.turn);
}

}  // namespace seamline::memory
