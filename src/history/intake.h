#pragma once

#include <functional>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/result.h"
#include "history/conversation.h"
#include "history/passages.h"
#include "policy/policy.h"

namespace seamline::history {

// Passages of a text that come from the user's earlier turns, or from those of `unstored`.
using FindPassages =
    std::function<std::vector<Passages::Found>(std::string_view text, const Passages& unstored)>;

struct Arrival {
  ConversationId conversation;
  std::span<const Message> messages;
  std::span<const Digest> digests;  // One for each message.
  const std::vector<Tool>& tools;
  Time at;
  Sender sender;
};

// A request as turns. Those that are new have their origins, and no edits yet.
struct Intake {
  std::vector<const Turn*> turns;  // One for each message; null for a blank answer.
  std::vector<std::shared_ptr<Turn>> drafts;
  std::unordered_map<const Turn*, std::size_t> draft_at;  // Each one's index in `drafts`.
  std::vector<const Turn*> findings;  // All that this request shows, new or not.
  Passages passages;                  // Of the drafts.
  const Turn* tip = nullptr;          // What the answer will follow.
  const Turn* last_known = nullptr;   // Where the drafts leave the recorded main line.
  bool tainted = false;

  // The tip, if this request brought it; else null.
  Turn* new_tip() const;
};

// Fails if the request matches none of policy's pins.
Result<Intake> take_in(const Conversation& conversation, const Arrival& arrival,
                       const policy::Policy& policy, const FindPassages& find_passages);

}  // namespace seamline::history
