#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/database.h"

namespace seamline::upkeep::queries {

// From every table that has an owner, apart from the audit log.
void remove_rows_of(store::Transaction& transaction, const Owner& owner);
// How many those are in each table that has any.
std::map<std::string, std::size_t> count_rows_of(store::Reader& reader, const Owner& owner);
std::vector<Owner> owners(store::Reader& reader);
// Some of the owner's memories, by which to learn their name.
std::vector<MemoryId> some_memories(store::Reader& reader, const Owner& owner);

std::vector<ApprovalId> waiting_approvals(store::Reader& reader, Time now);

struct IdleConversation {
  std::int64_t position = 0;
  ConversationId id;
  Owner owner;
};
// Those after a position whose last turn was before `cutoff`.
std::vector<IdleConversation> idle_conversations(store::Reader& reader, Time cutoff,
                                                 std::int64_t after, std::size_t limit);
// With its turns and what the provider kept of it.
void remove_conversation(store::Transaction& transaction, const Owner& owner,
                         const ConversationId& id);
// One statement for them all, since marks have no index by conversation.
void remove_marks(store::Transaction& transaction, const Owner& owner,
                  const std::vector<ConversationId>& ids);
// From a table that has the columns `owner` and `id`. Returns whether there was one.
bool remove_row(store::Transaction& transaction, std::string_view table, const Owner& owner,
                std::string_view id);
// Those that expire after `from`, and by `until`.
std::vector<MemoryId> memories_ending(store::Reader& reader, Time from, Time until);
std::vector<ApprovalId> approvals_ended(store::Reader& reader, Time cutoff);

std::optional<Time> job_time(store::Reader& reader, std::string_view name);
void set_job_time(store::Transaction& transaction, std::string_view name, Time time);
// Notes that the job begins, unless it has since `cutoff`.
bool begin_job(store::Transaction& transaction, std::string_view name, Time now, Time cutoff);

struct VerificationRow {
  std::string report;
  std::string anchor;
};
void save(store::Transaction& transaction, const VerificationRow& row);
std::optional<VerificationRow> last_verification(store::Reader& reader);

}  // namespace seamline::upkeep::queries
