#pragma once

#include <span>
#include <string>

#include "history/turn.h"
#include "ledger/rows.h"
#include "recall/retriever.h"

// The chat's side of long-term memory: what the model is shown, and what a conversation proposes.
namespace seamline::chat_memory {

using Turns = std::span<const history::Turn* const>;

class SmallMemories;

struct Services {
  store::Store& store;
  audit::Log& log;
  access::Approvals& approvals;
  memory::Memories& memories;
  recall::Retriever& retriever;
  const policy::Policy& policy;
  const language::SecretScanner& secrets;
  SmallMemories& small_memories;
};

// A conversation, as one request finds it.
struct Chat {
  access::Principal principal;
  const ledger::Header& header;
  Turns known;  // All on record, and the new ones.
  Turns sent;   // One for each message of the request; some may be null.
  bool tainted = true;

  // Whatever the role, words from a chat are only proposed.
  memory::Writer writer() const {
    using Kind = memory::Writer::Kind;
    return {principal.role == access::Role::guest ? Kind::guest : Kind::agent, principal.label(),
            principal.user};
  }
  // Nothing unless it is active, and this chat may use it.
  std::optional<memory::Entry> find(const Services& services, store::Reader& reader,
                                    const MemoryId& id) const {
    auto entry = services.memories.entries().find_active(reader, header.user, id);
    return entry && writer().may_use(entry->name_space) ? std::move(entry) : std::nullopt;
  }
};

// Not a sub-agent's brief, a forgery or a client's summary of the past.
inline bool is_users_own(const history::Turn* turn) {
  return turn != nullptr && turn->role == history::Role::user && !turn->aside &&
         turn->status == history::TurnStatus::verified;
}

}  // namespace seamline::chat_memory
