#pragma once

#include <optional>
#include <string>

#include "history/turn.h"
#include "ledger/queries.h"

// Conversations and turns, to and from their anchored rows.
namespace seamline::ledger {

struct Header {
  ConversationId id;
  UserName user;
  std::string name;  // The client's name for it; may be empty.
  Time created_at;
  std::string preamble;       // The one that it began with.
  std::int64_t position = 0;  // For paging.
};

queries::ConversationRow seal(const store::Codec& codec, const Header& header);
// `row` has all but the body and the anchor.
store::Sealed seal(const store::Codec& codec, const queries::TurnRow& row, std::string_view turn,
                   store::Secrecy secrecy);

// Each gives nothing if the row was edited.
std::optional<Header> unseal(const store::Codec& codec, const queries::ConversationRow& row);
std::optional<history::Turn> unseal(const store::Codec& codec, const queries::TurnRow& row);

}  // namespace seamline::ledger
