#pragma once

#include <cstddef>
#include <stop_token>

#include "upkeep/services.h"

// Each deletes what is older than `cutoff`, a little in each transaction, and returns how many.
namespace seamline::upkeep {

// By their last turn, with their approvals and what the log quotes of them. One whose header or
// last turn was edited stays, as evidence.
std::size_t expire_conversations(const Services& services, Time cutoff,
                                 const std::stop_token& stop = {});
// All of one user's, whatever their state.
void remove_conversations_of(const Services& services, const UserName& user);
// What the log, approvals and alerts quote of the memories that have expired by `now`. One in a
// namespace with a lifetime goes too; any other can still be restored.
std::size_t expire_memories(const Services& services, Time now, const std::stop_token& stop = {});
// Approvals, by the end of their life, and what alerts and the log quote of writes that were
// stopped.
std::size_t expire_proposals(const Services& services, Time cutoff,
                             const std::stop_token& stop = {});
// Each user's newest stays.
std::size_t expire_snapshots(const Services& services, Time cutoff,
                             const std::stop_token& stop = {});
// By the end of their life.
std::size_t expire_tokens(const Services& services, Time cutoff, const std::stop_token& stop = {});

}  // namespace seamline::upkeep
