#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "guard/core.h"
#include "guard/decisions.h"
#include "guard/notices.h"
#include "ledger/rows.h"

// The codes with which a user decides in the chat. Each is derived from its approval's id with a
// key, and so is stored nowhere but in the notice.
namespace seamline::guard {

class Exchange;

std::string code_of(Core& core, const ApprovalId& id);

// Where the text has the code of one of the user's recent approvals, in any case. May block.
std::vector<text::Span> find_codes(Core& core, const UserName& user, std::string_view text,
                                   std::optional<access::ApprovalStatus> status = {});

// "approve K7M2Q9 always"
struct CodeReply {
  std::string code;
  bool approves = false;
  Extent extent = Extent::once;
};
// Nothing unless that is all that the user typed in the turn.
std::optional<CodeReply> read_code_reply(const history::Turn& turn);

// When the third last wrong code of the conversation was typed. Older approvals take no code.
Time codes_void_before(Core& core, store::Reader& reader, const ConversationId& conversation);
void log_wrong_code(Core& core, store::Transaction& transaction,
                    const ledger::Header& conversation);

// Where people reach the panel. Empty if that isn't known.
std::string panel_url(const policy::Policy& policy);
Ways ways_to_decide(Core& core, const Exchange& exchange, const access::Approval& approval);

}  // namespace seamline::guard
