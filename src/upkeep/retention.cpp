#include "upkeep/retention.h"

#include <map>

#include "history/rows.h"
#include "upkeep/queries.h"
#include "upkeep/snapshot_queries.h"

namespace seamline::upkeep {
namespace {

constexpr std::size_t kConversationsPerRound = 100;

// Nothing unless anchored rows say that it is still idle.
std::optional<UserName> user_if_idle(const store::Codec& codec, store::Reader& reader,
                                     const ConversationId& id, Time cutoff) {
  const auto row = history::queries::conversation_by_id(reader, id);
  const auto header = row ? history::unseal(codec, *row) : std::nullopt;
  bool is_idle = false;
  history::queries::each_turn(reader, id, history::queries::last_seq(reader, id),
                              [&](const history::queries::TurnRow& turn) {
                                is_idle = turn.at < cutoff && history::unseal(codec, turn);
                              });
  return header && is_idle ? std::optional(header->user) : std::nullopt;
}

audit::Event gone(const UserName& user, std::string action, const std::string& subject) {
  return {.user = user,
          .action = std::move(action),
          .subject = subject,
          .outcome = "deleted",
          .state = std::string(audit::kGone),
          .changed_by = "system",
          .reason = "its retention period is over"};
}

std::size_t expire(guard::Core& core, const Owner& owner, const std::vector<ConversationId>& ids,
                   Time cutoff) {
  return core.store().database().write([&](store::Transaction& transaction) {
    transaction.lock(owner);
    std::vector<ConversationId> idle;
    for (const ConversationId& id : ids) {
      const auto user = user_if_idle(core.store().codec(), transaction, id, cutoff);
      if (!user) continue;
      idle.push_back(id);
      core.log().append(transaction, gone(*user, "history.expire", id.str()));
    }
    queries::remove_conversations(transaction, owner, idle);
    return idle.size();
  });
}

}  // namespace

std::size_t expire_conversations(guard::Core& core, Time cutoff, const std::stop_token& stop) {
  std::size_t expired = 0;
  for (std::int64_t after = 0; !stop.stop_requested();) {
    const auto idle = core.store().database().read([&](store::Reader& reader) {
      return queries::idle_conversations(reader, cutoff, after, kConversationsPerRound);
    });
    if (idle.empty()) break;
    after = idle.back().position;
    std::map<Owner, std::vector<ConversationId>> by_owner;
    for (const auto& conversation : idle) by_owner[conversation.owner].push_back(conversation.id);
    for (const auto& [owner, ids] : by_owner) expired += expire(core, owner, ids, cutoff);
  }
  return expired;
}

std::size_t expire_snapshots(guard::Core& core, Time cutoff, const std::stop_token& stop) {
  store::Database& database = core.store().database();
  const auto owners = database.read(
      [&](store::Reader& reader) { return queries::owners_of_old_snapshots(reader, cutoff); });
  std::size_t expired = 0;
  for (const Owner& owner : owners) {
    if (stop.stop_requested()) break;
    expired += database.write([&](store::Transaction& transaction) {
      return queries::remove_old_snapshots(transaction, owner, cutoff);
    });
  }
  return expired;
}

std::size_t expire_tokens(guard::Core& core, Time cutoff, const std::stop_token& stop) {
  std::size_t expired = 0;
  for (const access::Token& token : core.tokens().list()) {
    if (stop.stop_requested()) break;
    if (token.expires_at.value_or(cutoff) >= cutoff) continue;
    const access::Principal& holder = token.principal;
    expired += core.store().database().write([&](store::Transaction& transaction) -> std::size_t {
      const Owner owner = core.store().codec().owner_of(holder.user);
      if (!queries::remove_token(transaction, owner, holder.token)) return 0;
      core.log().append(transaction, gone(holder.user, "token.expire", holder.token.str()));
      return 1;
    });
  }
  return expired;
}

}  // namespace seamline::upkeep
