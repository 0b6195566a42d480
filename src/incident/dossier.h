#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "guard/core.h"
#include "history/conversation.h"
#include "history/rows.h"

namespace seamline::incident {

// What the gate made of one call. Plain reads leave no such record.
struct JudgedCall {
  std::string outcome;  // released, approved, held or would_hold.
  Time at;
  json::Document details;               // As an approval's.
  const history::Turn* turn = nullptr;  // The answer that made it, else the turn that led to it.
  ApprovalId approval;
  std::optional<access::ApprovalStatus> status;
};

// A copy of one conversation's record, which can be read without holding up the gateway.
struct Dossier {
  history::Header header;
  history::Conversation conversation;
};

// Takes our id, or the client's own for a conversation of that user, who is `local` if empty.
ConversationId conversation_named(guard::Core& core, store::Reader& reader, const UserName& user,
                                  std::string_view name);

// What the principal may not read is not_found.
Result<Dossier> open_dossier(guard::Core& core, store::Reader& reader,
                             const access::Principal& principal, const ConversationId& id);

// Leaves the gateway's cache alone, and skips edited rows.
Dossier read_dossier(guard::Core& core, store::Reader& reader, const history::Header& header);

// Newest first, from before a position, until `visit` returns false. One conversation is in memory
// at a time, and the gateway's cache is left alone. Edited rows are skipped.
void each_dossier(guard::Core& core, store::Reader& reader, const std::optional<UserName>& user,
                  const std::function<bool(Dossier&)>& visit,
                  std::optional<std::int64_t> before = std::nullopt);

// Oldest first. They point into the dossier. A call that was held in several turns is there for
// each.
std::vector<JudgedCall> judged_calls(guard::Core& core, store::Reader& reader,
                                     const Dossier& dossier);

// Whether the row only records a revocation or its undoing.
inline bool is_marker(const history::Turn& turn) {
  return turn.standing == history::Standing::revoked ||
         turn.standing == history::Standing::restored;
}

// The beginning of what the user first typed, with secrets masked.
std::string title_of(const history::Conversation& conversation,
                     const language::SecretScanner& secrets);

// The origin of the turn's least trusted part.
policy::Origin origin_of(const history::Turn& turn);

}  // namespace seamline::incident
