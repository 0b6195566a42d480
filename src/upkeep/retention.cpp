#include "upkeep/retention.h"

#include <map>
#include <set>

#include "audit/alerts.h"
#include "ledger/rows.h"
#include "transfer/snapshot_queries.h"
#include "upkeep/queries.h"

namespace seamline::upkeep {
namespace {

constexpr std::size_t kConversationsPerRound = 100;

// Nothing unless anchored rows say that it is still idle.
std::optional<UserName> user_if_idle(const store::Codec& codec, store::Reader& reader,
                                     const ConversationId& id, Time cutoff) {
  const auto row = ledger::queries::conversation_by_id(reader, id);
  const auto header = row ? ledger::unseal(codec, *row) : std::nullopt;
  bool is_idle = false;
  ledger::queries::each_turn(reader, id, ledger::queries::last_seq(reader, id),
                             [&](const ledger::queries::TurnRow& turn) {
                               is_idle = turn.at < cutoff && ledger::unseal(codec, turn);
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

// Returns the approvals that those entries name.
std::set<ApprovalId> redact_entries(const Services& services, const UserName& user,
                                    const std::string& subject) {
  std::set<ApprovalId> named;
  services.log.redact({.user = user, .subject = subject}, [&](const audit::Record& record) {
    const auto details = json::Document::parse(record.details);
    if (details && (*details)["approval_id"].is_string())
      named.emplace((*details)["approval_id"].text());
    return record.entry.state != audit::kGone;
  });
  return named;
}

// `kind` is "approval" or "alert". The log comes first, so that a crash leaves no text unowned.
void remove_quoting_row(const Services& services, const UserName& user, const std::string& kind,
                        const std::string& id) {
  redact_entries(services, user, id);
  services.store.database().write([&](store::Transaction& transaction) {
    if (queries::remove_row(transaction, kind + 's', services.store.codec().owner_of(user), id))
      services.log.append(transaction, gone(user, kind + ".expire", id));
  });
}

void remove_alerts_about(const Services& services, const UserName& user,
                         const std::string& subject) {
  const auto ids = services.store.database().read([&](store::Reader& reader) {
    return audit::Alerts(services.store, services.log).ids_about(reader, user, subject);
  });
  for (const std::string& id : ids) remove_quoting_row(services, user, "alert", id);
}

// One that was edited stays, as evidence.
bool remove_approval(const Services& services, const ApprovalId& id) {
  const auto approval = services.store.database().read(
      [&](store::Reader& reader) { return services.approvals.find(reader, id); });
  if (!approval || approval->status == access::ApprovalStatus::pending) return false;
  remove_alerts_about(services, approval->user, id.str());
  remove_quoting_row(services, approval->user, "approval", id.str());
  return true;
}

// `subject` is a conversation or a memory.
void remove_quotations_of(const Services& services, const UserName& user,
                          const std::string& subject) {
  std::set<ApprovalId> approvals = redact_entries(services, user, subject);
  services.store.database().read([&](store::Reader& reader) {
    for (const access::Approval& approval :
         services.approvals.list(reader, {.scope = subject, .limit = INT64_MAX}))
      approvals.insert(approval.id);
  });
  for (const ApprovalId& id : approvals) remove_approval(services, id);
}

// A conversation may be large, so each has a write of its own.
bool expire(const Services& services, const queries::IdleConversation& conversation, Time cutoff) {
  const auto idle_user = [&](store::Reader& reader) {
    return user_if_idle(services.store.codec(), reader, conversation.id, cutoff);
  };
  const auto user = services.store.database().read(idle_user);
  if (!user) return false;
  remove_quotations_of(services, *user, conversation.id.str());
  return services.store.database().write([&](store::Transaction& transaction) {
    transaction.lock(conversation.owner);
    if (!idle_user(transaction)) return false;
    services.log.append(transaction, gone(*user, "history.expire", conversation.id.str()));
    queries::remove_conversation(transaction, conversation.owner, conversation.id);
    return true;
  });
}

}  // namespace

std::size_t expire_conversations(const Services& services, Time cutoff,
                                 const std::stop_token& stop) {
  std::size_t expired = 0;
  for (std::int64_t after = 0; !stop.stop_requested();) {
    const auto idle = services.store.database().read([&](store::Reader& reader) {
      return queries::idle_conversations(reader, cutoff, after, kConversationsPerRound);
    });
    if (idle.empty()) break;
    after = idle.back().position;
    std::map<Owner, std::vector<ConversationId>> by_owner;
    for (const auto& conversation : idle) {
      if (expire(services, conversation, cutoff))
        by_owner[conversation.owner].push_back(conversation.id);
    }
    for (const auto& ended : by_owner) {
      expired += ended.second.size();
      services.store.database().write([&](store::Transaction& transaction) {
        queries::remove_marks(transaction, ended.first, ended.second);
      });
    }
  }
  return expired;
}

void remove_conversations_of(const Services& services, const UserName& user) {
  store::Database& database = services.store.database();
  const Owner owner = services.store.codec().owner_of(user);
  std::vector<ConversationId> ids;
  database.read([&](store::Reader& reader) {
    ledger::queries::each_conversation(reader, owner, INT64_MAX, INT64_MAX,
                                       [&](const auto& row) { ids.push_back(row.id); });
  });
  for (const ConversationId& id : ids) {
    database.write([&](store::Transaction& transaction) {
      transaction.lock(owner);
      if (!services.log.latest_state(transaction, id.str()).empty())
        services.log.append(transaction, gone(user, "history.expire", id.str()));
      queries::remove_conversation(transaction, owner, id);
    });
  }
}

std::size_t expire_memories(const Services& services, Time now, const std::stop_token& stop) {
  constexpr std::string_view kDoneUntil = "expired_until";
  store::Database& database = services.store.database();
  const auto ids = database.read([&](store::Reader& reader) {
    return queries::memories_ending(reader, queries::job_time(reader, kDoneUntil).value_or(Time()),
                                    now);
  });
  for (const MemoryId& id : ids) {
    if (stop.stop_requested()) return 0;
    const auto entry = database.read(
        [&](store::Reader& reader) { return services.memories.entries().find(reader, id); });
    if (!entry || entry->expires_at.value_or(Time::max()) > now) continue;
    remove_quotations_of(services, entry->user, id.str());
    remove_alerts_about(services, entry->user, id.str());
    database.write([&](store::Transaction& transaction) {
      transaction.lock(services.store.codec().owner_of(entry->user));
      services.memories.discard_if_temporary(transaction, id);
    });
  }
  database.write([&](store::Transaction& transaction) {
    queries::set_job_time(transaction, kDoneUntil, now);
  });
  return ids.size();
}

std::size_t expire_proposals(const Services& services, Time cutoff, const std::stop_token& stop) {
  constexpr std::string_view kDoneUntil = "redacted_until";
  store::Database& database = services.store.database();
  std::size_t expired = 0;
  for (const ApprovalId& id : database.read(
           [&](store::Reader& reader) { return queries::approvals_ended(reader, cutoff); })) {
    if (stop.stop_requested()) return expired;
    expired += remove_approval(services, id) ? 1 : 0;
  }
  const auto alerts = database.read([&](store::Reader& reader) {
    return audit::Alerts(services.store, services.log)
        .list(reader, {.kind = audit::AlertKind::executable_wording, .limit = INT64_MAX});
  });
  for (const audit::Alert& alert : alerts) {
    if (alert.created_at < cutoff) remove_quoting_row(services, alert.user, "alert", alert.id);
  }
  const auto since =
      database.read([&](store::Reader& reader) { return queries::job_time(reader, kDoneUntil); });
  services.log.redact({.action = "memory.", .since = since, .until = cutoff},
                      [](const audit::Record& record) { return record.entry.state.empty(); });
  database.write([&](store::Transaction& transaction) {
    queries::set_job_time(transaction, kDoneUntil, cutoff);
  });
  return expired;
}

std::size_t expire_snapshots(const Services& services, Time cutoff, const std::stop_token& stop) {
  store::Database& database = services.store.database();
  const auto owners = database.read([&](store::Reader& reader) {
    return transfer::queries::owners_of_old_snapshots(reader, cutoff);
  });
  std::size_t expired = 0;
  for (const Owner& owner : owners) {
    if (stop.stop_requested()) break;
    expired += database.write([&](store::Transaction& transaction) {
      return transfer::queries::remove_old_snapshots(transaction, owner, cutoff);
    });
  }
  return expired;
}

std::size_t expire_tokens(const Services& services, Time cutoff, const std::stop_token& stop) {
  std::size_t expired = 0;
  for (const access::Token& token : services.tokens.list()) {
    if (stop.stop_requested()) break;
    if (token.expires_at.value_or(cutoff) >= cutoff) continue;
    const access::Principal& holder = token.principal;
    expired += services.store.database().write([&](store::Transaction& transaction) -> std::size_t {
      const Owner owner = services.store.codec().owner_of(holder.user);
      if (!queries::remove_row(transaction, "tokens", owner, holder.token.str())) return 0;
      services.log.append(transaction, gone(holder.user, "token.expire", holder.token.str()));
      return 1;
    });
  }
  return expired;
}

}  // namespace seamline::upkeep
