#include "ledger/queries.h"

namespace seamline::ledger::queries {
namespace {

using store::Blob;
using store::Row;

constexpr std::string_view kConversations =
    "SELECT position, id, owner, body, anchor FROM conversations ";
constexpr std::string_view kTurns =
    "SELECT position, conversation, seq, owner, at, body, anchor FROM turns ";

void select(store::Reader& reader, std::string_view where, store::Parameters parameters,
            const VisitConversation& visit) {
  reader.query(std::string(kConversations).append(where), parameters, [&](const Row& row) {
    visit({row.integer(0),
           ConversationId(row.bytes(1)),
           Owner(row.bytes(2)),
           {std::string(row.bytes(3)), std::string(row.bytes(4))}});
  });
}

void select(store::Reader& reader, std::string_view where, store::Parameters parameters,
            const VisitTurn& visit) {
  reader.query(std::string(kTurns).append(where), parameters, [&](const Row& row) {
    visit({row.integer(0), ConversationId(row.bytes(1)), row.integer(2), Owner(row.bytes(3)),
           from_millis(row.integer(4)), row.bytes(5), row.bytes(6)});
  });
}

}  // namespace

void insert(store::Transaction& transaction, const ConversationRow& row) {
  transaction.execute(
      "INSERT INTO conversations (id, owner, body, anchor) VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (id) DO NOTHING",
      {row.id, row.owner, Blob{row.sealed.body}, row.sealed.anchor});
}

std::optional<ConversationRow> conversation_by_id(store::Reader& reader, const ConversationId& id) {
  std::optional<ConversationRow> found;
  select(reader, "WHERE id = $1", {id}, [&](const ConversationRow& row) { found = row; });
  return found;
}

void each_conversation(store::Reader& reader, const Owner& owner, std::int64_t before,
                       std::size_t limit, const VisitConversation& visit) {
  if (owner.empty()) {
    select(reader, "WHERE position < $1 ORDER BY position DESC LIMIT $2", {before, limit}, visit);
  } else {
    select(reader, "WHERE owner = $3 AND position < $1 ORDER BY position DESC LIMIT $2",
           {before, limit, owner}, visit);
  }
}

void insert(store::Transaction& transaction, const TurnRow& row) {
  transaction.execute(
      "INSERT INTO turns (conversation, seq, owner, at, body, anchor) "
      "VALUES ($1, $2, $3, $4, $5, $6)",
      {row.conversation, row.seq, row.owner, row.at, Blob{row.body}, row.anchor});
}

std::int64_t last_seq(store::Reader& reader, const ConversationId& conversation) {
  return reader.integer("SELECT max(seq) FROM turns WHERE conversation = $1", {conversation});
}

void each_turn(store::Reader& reader, const ConversationId& conversation, std::int64_t first_seq,
               const VisitTurn& visit) {
  select(reader, "WHERE conversation = $1 AND seq >= $2 ORDER BY seq", {conversation, first_seq},
         visit);
}

void each_turn_of(store::Reader& reader, const Owner& owner, std::int64_t first_position,
                  const VisitTurn& visit) {
  select(reader, "WHERE owner = $1 AND position >= $2 ORDER BY position", {owner, first_position},
         visit);
}

void each_turn_by_conversation(store::Reader& reader, const VisitTurn& visit) {
  select(reader, "ORDER BY conversation, seq", {}, visit);
}

std::int64_t newest_turn_position(store::Reader& reader, const Owner& owner) {
  if (owner.empty()) return reader.integer("SELECT coalesce(max(position), 0) FROM turns", {});
  return reader.integer("SELECT coalesce(max(position), 0) FROM turns WHERE owner = $1", {owner});
}

std::int64_t start_of_recent(store::Reader& reader, const Owner& owner, std::size_t max_turns,
                             std::size_t max_bytes) {
  std::int64_t start = 0;
  std::size_t bytes = 0;
  reader.query(
      "SELECT position, length(body) FROM turns WHERE owner = $1 ORDER BY position DESC LIMIT $2",
      {owner, max_turns}, [&](const Row& row) {
        if (bytes <= max_bytes) start = row.integer(0);
        bytes += static_cast<std::size_t>(row.integer(1));
      });
  return start;
}

void save_mark(store::Transaction& transaction, const Owner& owner, std::string_view mark,
               const ConversationId& conversation, bool is_exclusive) {
  transaction.execute(
      "INSERT INTO conversation_marks (owner, mark, conversation) VALUES ($1, $2, $3) "
      "ON CONFLICT (owner, mark) DO UPDATE SET conversation = $4 "
      "WHERE conversation_marks.conversation <> $3",
      {owner, mark, conversation, is_exclusive ? std::string_view("") : conversation.str()});
}

ConversationId find_mark(store::Reader& reader, const Owner& owner, std::string_view mark) {
  ConversationId found;
  reader.query("SELECT conversation FROM conversation_marks WHERE owner = $1 AND mark = $2",
               {owner, mark}, [&](const Row& row) { found = ConversationId(row.bytes(0)); });
  return found;
}

}  // namespace seamline::ledger::queries
