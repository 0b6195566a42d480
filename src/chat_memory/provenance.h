#pragma once

#include <span>
#include <string_view>

#include "ledger/ledger.h"
#include "memory/provenance.h"

namespace seamline::chat_memory {

// What a conversation with these turns says about a text that it proposes to remember.
memory::Provenance provenance_in(std::span<const history::Turn* const> turns, bool tainted,
                                 std::string_view text);

// The same for words that stand in a user's turn. They are the user's, whatever else was in view,
// unless untrusted content had them first.
memory::Provenance provenance_of_said(std::span<const history::Turn* const> turns,
                                      const history::Turn& turn, std::string_view said,
                                      bool tainted);

// What the ledger knows of a text that is proposed from outside the gateway.
memory::Provenance provenance_in(ledger::Ledger& ledger, store::Reader& reader,
                                 const UserName& user, std::string_view session,
                                 std::string_view text);

}  // namespace seamline::chat_memory
