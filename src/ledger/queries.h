#pragma once

#include <functional>
#include <optional>
#include <string>

#include "store/codec.h"
#include "store/database.h"

namespace seamline::ledger::queries {

struct ConversationRow {
  std::int64_t position = 0;
  ConversationId id;
  Owner owner;
  store::Sealed sealed;
};
using VisitConversation = std::function<void(const ConversationRow&)>;

// Does nothing if the conversation exists.
void insert(store::Transaction& transaction, const ConversationRow& row);
std::optional<ConversationRow> conversation_by_id(store::Reader& reader, const ConversationId& id);
// Newest first. An empty owner matches all.
void each_conversation(store::Reader& reader, const Owner& owner, std::int64_t before,
                       std::size_t limit, const VisitConversation& visit);

// The views are valid during the callback that receives the row.
struct TurnRow {
  std::int64_t position = 0;
  ConversationId conversation;
  std::int64_t seq = 0;
  Owner owner;
  Time at;
  std::string_view body;
  std::string_view anchor;
};
using VisitTurn = std::function<void(const TurnRow&)>;

void insert(store::Transaction& transaction, const TurnRow& row);
std::int64_t last_seq(store::Reader& reader, const ConversationId& conversation);
// In order, from `first_seq` on.
void each_turn(store::Reader& reader, const ConversationId& conversation, std::int64_t first_seq,
               const VisitTurn& visit);
void each_turn_of(store::Reader& reader, const Owner& owner, std::int64_t first_position,
                  const VisitTurn& visit);
void each_turn_by_conversation(store::Reader& reader, const VisitTurn& visit);
// 0 if there is none. An empty owner matches all.
std::int64_t newest_turn_position(store::Reader& reader, const Owner& owner);
// The position from which the owner's turns, at most `max_turns` of them, fit in `max_bytes`.
std::int64_t start_of_recent(store::Reader& reader, const Owner& owner, std::size_t max_turns,
                             std::size_t max_bytes);

// A mark that two conversations claim goes to the later one or, if `is_exclusive`, to neither.
void save_mark(store::Transaction& transaction, const Owner& owner, std::string_view mark,
               const ConversationId& conversation, bool is_exclusive);
ConversationId find_mark(store::Reader& reader, const Owner& owner, std::string_view mark);

}  // namespace seamline::ledger::queries
