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

void take_daily_snapshots(guard::Core& core, const std::stop_token& stop) {
  store::Database& database = core.store().database();
  const Time today = std::chrono::floor<std::chrono::days>(core.store().now());
  const auto owners = database.read([&](store::Reader& reader) {
    return transfer::queries::owners_due_a_snapshot(reader, today);
  });
  for (const Owner& owner : owners) {
    if (stop.stop_requested()) return;
    const UserName user =
        database.read([&](store::Reader& reader) { return user_of(core, reader, owner); });
    // One that fails is still due at the next round.
    if (!user.empty())
      std::ignore = transfer::take_snapshot(core, user, transfer::SnapshotCause::daily, stop);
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

void apply_retention(guard::Core& core, const Retention& retention, Time now,
                     const std::stop_token& stop) {
  if (retention.conversations) {
    expire_conversations(core, now - *retention.conversations, stop);
    expire_proposals(core, now - *retention.conversations, stop);
  }
  if (retention.snapshots) expire_snapshots(core, now - *retention.snapshots, stop);
  expire_tokens(core, now - kExpiredTokensStay, stop);
}

}  // namespace

void run_chores(guard::Core& core, const Retention& retention, const std::stop_token& stop) {
  const auto is_our_turn = [&](std::string_view job, std::chrono::minutes period) {
    const Time now = core.store().now();
    return !stop.stop_requested() &&
           core.store().database().write([&](store::Transaction& transaction) {
             return queries::begin_job(transaction, job, now, now - period);
           });
  };
  // Before retention, which would delete what there was to find in an old conversation.
  if (is_our_turn("verification", 6h)) verify_store(core);
  if (is_our_turn("snapshots", 1h)) take_daily_snapshots(core, stop);
  const Time now = core.store().database().write([&](store::Transaction& transaction) {
    return believed_time(transaction, core.store().now());
  });
  if (is_our_turn("expiry", 10min)) expire_memories(core, now, stop);
  if (is_our_turn("retention", 6h)) apply_retention(core, retention, now, stop);
}

}  // namespace seamline::upkeep
