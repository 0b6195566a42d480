#pragma once

#include <string>
#include <vector>

#include "base/ids.h"

namespace seamline::memory {

// What is known of the conversation that proposes a text. The default is one that nobody saw.
struct Provenance {
  bool tainted = true;
  // Not empty if the proposed words come from untrusted content and not from the user.
  std::string untrusted_source;
  std::string override_phrase;  // Found in that conversation.
  ConversationId conversation;
  std::vector<std::string> turns;  // The ids of those that the words come from.
  bool is_users_own = false;       // It rests on what the user typed.
  bool is_update = false;          // It says that it corrects something, so it always waits.
};

}  // namespace seamline::memory
