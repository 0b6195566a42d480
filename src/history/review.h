#pragma once

#include <span>
#include <vector>

#include "history/conversation.h"
#include "policy/policy.h"

namespace seamline::history {

// How the text begins that stands for an answer with nothing but a provider's compaction.
inline constexpr std::string_view kCompaction = "[the provider's compaction ";

// What one message of a request is.
struct MessageReview {
  Digest digest;
  bool ignored = false;         // A blank answer.
  const Turn* known = nullptr;  // If set, the rest doesn't apply.
  TurnStatus status = TurnStatus::verified;
  bool aside = false;
  const Turn* original = nullptr;  // What it is an altered, moved or honest copy of.
  bool follows_removal = false;    // For a changed prompt: turns were removed.
};

struct Review {
  std::vector<MessageReview> messages;
  const Turn* tip = nullptr;         // The turn that new ones on the main line follow.
  std::vector<const Turn*> removed;  // The first turn of each stretch that no trimming explains.
  bool may_be_compaction = false;
};

// Verifies a request's history against the record. `pin` is the one that it matched, if any.
Review review(const Conversation& conversation, std::span<const Message> messages,
              std::span<const Digest> digests, const policy::HistoryRules& rules,
              const policy::Pin* pin, const Sender& sender);

}  // namespace seamline::history
