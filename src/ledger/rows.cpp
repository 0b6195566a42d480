#include "ledger/rows.h"

#include "base/fields.h"

namespace seamline::ledger {
namespace {

std::string place_of(const ConversationId& id) {
  return pack("conversations", id);
}

std::string place_of(const queries::TurnRow& row) {
  return pack("turns", row.conversation, row.seq, row.at);
}

}  // namespace

queries::ConversationRow seal(const store::Codec& codec, const Header& header) {
  const Owner owner = codec.owner_of(header.user);
  return {.id = header.id,
          .owner = owner,
          .sealed = codec.seal(owner, place_of(header.id),
                               pack(header.user, header.name, header.created_at, header.preamble))};
}

store::Sealed seal(const store::Codec& codec, const queries::TurnRow& row, std::string_view turn,
                   store::Secrecy secrecy) {
  return codec.seal(row.owner, place_of(row), turn, secrecy);
}

std::optional<Header> unseal(const store::Codec& codec, const queries::ConversationRow& row) {
  const auto bytes = codec.open(row.owner, place_of(row.id), row.sealed.body, row.sealed.anchor);
  if (!bytes) return std::nullopt;
  Header header{.id = row.id, .position = row.position};
  FieldReader(*bytes).read(header.user, header.name, header.created_at, header.preamble);
  return header;
}

std::optional<history::Turn> unseal(const store::Codec& codec, const queries::TurnRow& row) {
  const auto bytes = codec.open(row.owner, place_of(row), row.body, row.anchor);
  if (!bytes) return std::nullopt;
  return history::decode_turn(*bytes);
}

}  // namespace seamline::ledger
