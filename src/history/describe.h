#pragma once

#include <string>

#include "history/conversation.h"

// What people are told of a conversation and its turns.
namespace seamline::history {

// Whether the row only records a revocation or its undoing.
inline bool is_marker(const Turn& turn) {
  return turn.status == TurnStatus::revoked || turn.status == TurnStatus::restored;
}

// The beginning of what the user first typed, with secrets masked.
std::string title_of(const Conversation& conversation, const language::SecretScanner& secrets);

// "turn 3 (user) was altered"
std::string describe_finding(const Turn& turn);

// The origin of the turn's least trusted part.
policy::Origin origin_of(const Turn& turn);

}  // namespace seamline::history
