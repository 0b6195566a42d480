#include "ledger/copy.h"

namespace seamline::ledger {
namespace {

constexpr std::size_t kConversationsPerQuery = 256;

}  // namespace

ConversationId conversation_named(Ledger& ledger, store::Reader& reader, const UserName& user,
                                  std::string_view name) {
  const ConversationId own = ledger.id_of(user.empty() ? UserName("local") : user, name);
  return ledger.find(reader, own) ? own : ConversationId(name);
}

Result<ConversationCopy> copy_for(Ledger& ledger, store::Reader& reader,
                                  const access::Principal& principal, const ConversationId& id) {
  const auto record = ledger.find(reader, id);
  if (!record || !principal.may_name(record->header.user)) {
    return fail(ErrorKind::not_found,
                "no conversation has the id " + text::printable(text::shorten(id.str(), 100)));
  }
  const std::lock_guard lock(record->mutex);
  return ConversationCopy{record->header, record->conversation};
}

ConversationCopy read_copy(Ledger& ledger, store::Reader& reader, const Header& header) {
  ConversationCopy recorded{header};
  queries::each_turn(reader, header.id, 0, [&](const queries::TurnRow& row) {
    if (auto turn = unseal(ledger.codec(), row)) {
      recorded.conversation.add(std::make_shared<history::Turn>(std::move(*turn)));
    }
  });
  return recorded;
}

void each_copy(Ledger& ledger, store::Reader& reader, const std::optional<UserName>& user,
               const std::function<bool(ConversationCopy&)>& visit,
               std::optional<std::int64_t> before) {
  for (;;) {
    const auto headers = ledger.list(reader, user, before, kConversationsPerQuery);
    if (headers.empty()) return;
    for (const Header& header : headers) {
      ConversationCopy recorded = read_copy(ledger, reader, header);
      if (!visit(recorded)) return;
    }
    before = headers.back().position;
  }
}

}  // namespace seamline::ledger
