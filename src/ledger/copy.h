#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "access/principal.h"
#include "ledger/ledger.h"

namespace seamline::ledger {

// A copy of one conversation's record, which can be read without holding up the gateway.
struct ConversationCopy {
  Header header;
  history::Conversation conversation;
};

// Takes our id, or the client's own for a conversation of that user, who is `local` if empty.
ConversationId conversation_named(Ledger& ledger, store::Reader& reader, const UserName& user,
                                  std::string_view name);

// What the principal may not read is not_found.
Result<ConversationCopy> copy_for(Ledger& ledger, store::Reader& reader,
                                  const access::Principal& principal, const ConversationId& id);

// Leaves the gateway's cache alone, and skips edited rows.
ConversationCopy read_copy(Ledger& ledger, store::Reader& reader, const Header& header);

// Newest first, from before a position, until `visit` returns false. One conversation is in memory
// at a time, and the gateway's cache is left alone. Edited rows are skipped.
void each_copy(Ledger& ledger, store::Reader& reader, const std::optional<UserName>& user,
               const std::function<bool(ConversationCopy&)>& visit,
               std::optional<std::int64_t> before = std::nullopt);

}  // namespace seamline::ledger
