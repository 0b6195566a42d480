#pragma once

#include <string>

#include "access/approval.h"
#include "audit/log.h"
#include "memory/candidate.h"

// How a change appears in the audit log and in the queue of approvals.
namespace seamline::memory {

audit::Event applied_event(const Candidate& candidate, std::string state,
                           const ApprovalId& approval);
audit::Event settings_event(const Entry& entry, std::string state, std::string changed_by);
// For a change that waits or is blocked. One that holds a secret is recorded without its words.
audit::Event stopped_event(const Candidate& candidate, const Outcome& outcome, bool has_secret);
audit::Event observed_event(const Writer& writer, const Change& change, const Verdict& verdict);

// Without its payload.
access::Question question_for(const Candidate& candidate, const Verdict& verdict);
// What makes two proposals the same question.
std::string identity_of(const Candidate& candidate);

}  // namespace seamline::memory
