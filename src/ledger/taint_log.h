#pragma once

#include <string>

#include "audit/log.h"
#include "history/conversation.h"
#include "ledger/rows.h"

// What the audit log keeps of a conversation, so that editing or deleting its rows neither cleans
// it nor brings a revoked turn back. An `anchor` is that of the turn's row.
namespace seamline::ledger {

// Does nothing if the conversation's taint is logged already.
void log_taint(audit::Log& log, store::Transaction& transaction, const Header& header,
               const history::Turn& turn, const std::string& anchor);
// `marker` records a revocation or its undoing.
void log_marker(audit::Log& log, store::Transaction& transaction, const Header& header,
                const history::Turn& marker, const std::string& anchor);
// Adds the logged markers to a conversation whose rows are damaged.
void recover_revocations(const audit::Log& log, store::Reader& reader, const ConversationId& id,
                         history::Conversation& conversation);

}  // namespace seamline::ledger
