#pragma once

#include <seamline/conversation.h>

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "library/agent.h"
#include "library/chain.h"
#include "library/turns.h"

namespace seamline::inline v1::detail {

// What a Conversation holds.
struct Transcript {
  // Labels what is new. Throws if policy refuses this history.
  library::Turns& read();
  void check_findings() const;
  void note_calls(const Message& message);

  std::shared_ptr<const Agent> agent;
  library::Scope scope;
  std::vector<Message> messages;
  library::Chain chain;
  std::unordered_map<std::string, std::string> tools_called;  // By the call's id.
  std::unique_ptr<library::Turns> turns;
  std::mutex mutex;  // Memories may read it from another thread.
};

}  // namespace seamline::inline v1::detail
