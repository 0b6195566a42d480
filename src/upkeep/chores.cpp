#include "upkeep/chores.h"

#include "transfer/snapshot_queries.h"
#include "transfer/snapshots.h"
#include "upkeep/queries.h"
#include "upkeep/retention.h"
#include "upkeep/users.h"
#include "upkeep/verification.h"

namespace seamline::upkeep {
namespace {

using namespace std::chrono_literals;

// So that whoever presents one is still told that it has expired.
constexpr std::chrono::days kExpiredTokensStay{7};

void take_daily_snapshots(const Services& services, const std::stop_token& stop) {
  store::Database& database = services.store.database();
  const Time today = std::chrono::floor<std::chrono::days>(services.store.now());
  const auto owners = database.read([&](store::Reader& reader) {
    return transfer::queries::owners_due_a_snapshot(reader, today);
  });
  for (const Owner& owner : owners) {
    if (stop.stop_requested()) return;
    const UserName user =
        database.read([&](store::Reader& reader) { return user_of(services, reader, owner); });
    // One that fails is still due at the next round.
    if (!user.empty())
      std::ignore = transfer::take_snapshot(services, user, transfer::SnapshotCause::daily, stop);
  }
}

// Deleting can't be undone, so a clock that has leapt ahead is believed only once it has stood for
// a week.
Time believed_time(store::Transaction& transaction, Time now) {
  constexpr std::chrono::days kLongestStep{10};
  constexpr std::chrono::days kProbation{7};
  Time believed = queries::job_time(transaction, "clock")
                      .value_or(queries::job_time(transaction, "retention").value_or(now));
  Time leap = queries::job_time(transaction, "clock_leap").value_or(believed);
  if (now - believed <= kLongestStep) {
    believed = leap = now;
  } else if (leap <= believed || leap > now) {
    leap = now;
  } else if (now - leap >= kProbation) {
    believed = std::exchange(leap, now);
  }
  queries::set_job_time(transaction, "clock", believed);
  queries::set_job_time(transaction, "clock_leap", leap);
  return believed;
}

void apply_retention(const Services& services, const Retention& retention, Time now,
                     const std::stop_token& stop) {
  if (retention.conversations) {
    expire_conversations(services, now - *retention.conversations, stop);
    expire_proposals(services, now - *retention.conversations, stop);
  }
  if (retention.snapshots) expire_snapshots(services, now - *retention.snapshots, stop);
  expire_tokens(services, now - kExpiredTokensStay, stop);
}

}  // namespace

void run_chores(const Services& services, const Retention& retention, const std::stop_token& stop) {
  const auto is_our_turn = [&](std::string_view job, std::chrono::minutes period) {
    const Time now = services.store.now();
    return !stop.stop_requested() &&
           services.store.database().write([&](store::Transaction& transaction) {
             return queries::begin_job(transaction, job, now, now - period);
           });
  };
  // Before retention, which would delete what there was to find in an old conversation.
  if (is_our_turn("verification", 6h)) verify_store(services);
  if (is_our_turn("snapshots", 1h)) take_daily_snapshots(services, stop);
  const Time now = services.store.database().write([&](store::Transaction& transaction) {
    return believed_time(transaction, services.store.now());
  });
  if (is_our_turn("expiry", 10min)) expire_memories(services, now, stop);
  if (is_our_turn("retention", 6h)) apply_retention(services, retention, now, stop);
}

}  // namespace seamline::upkeep
