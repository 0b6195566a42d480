#include "ledger/check.h"

#include <fmt/core.h>

#include "ledger/rows.h"

namespace seamline::ledger {

void check_rows(const store::Codec& codec, store::Reader& reader, audit::Verifier& verifier) {
  queries::each_conversation(
      reader, {}, INT64_MAX, INT64_MAX, [&](const queries::ConversationRow& row) {
        unseal(codec, row) ? verifier.intact()
                           : verifier.edited("", "conversation " + row.id.str());
      });
  ConversationId conversation;
  std::int64_t seq = 0;
  queries::each_turn_by_conversation(reader, [&](const queries::TurnRow& row) {
    const std::string& id = row.conversation.str();
    if (std::exchange(conversation, row.conversation) != row.conversation) {
      seq = 0;
      if (!queries::conversation_by_id(reader, conversation)) {
        verifier.problem(fmt::format("conversation {} was removed, but not its turns", id));
      }
    }
    if (std::exchange(seq, row.seq) + 1 != row.seq) {
      verifier.problem(fmt::format("conversation {}: a row before {} was removed", id, row.seq));
    }
    const bool is_logged = verifier.expected_state(id) == row.anchor;
    if (!unseal(codec, row)) {
      verifier.edited(is_logged ? id : "", fmt::format("conversation {}, row {}", id, row.seq));
    } else if (is_logged) {
      verifier.intact(id, row.anchor);
    } else {
      verifier.intact();
    }
  });
}

}  // namespace seamline::ledger
