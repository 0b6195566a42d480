#pragma once

#include <set>
#include <string>
#include <vector>

#include "incident/footprint.h"

namespace seamline::incident {

// What a trace starts from.
struct Seeds {
  struct Turn {
    TurnRef ref;
    std::string text;  // The part of it that is suspect.
  };
  struct Memory {
    const memory::EntryWithHistory* memory = nullptr;
    const memory::Version* version = nullptr;
  };

  std::vector<Turn> turns;
  std::vector<Memory> memories;
  std::vector<std::string> others;                    // The ids of calls, grants and proposals.
  std::set<const ledger::ConversationCopy*> callers;  // Where those calls were made.
  std::string value;  // If not empty, whatever holds this normalised text is tied.

  bool empty() const { return turns.empty() && memories.empty() && others.empty(); }
};

// The seeds and all that they touched, oldest first. With `is_wide`, a memory's version that only
// had them in view is no clean one.
std::vector<Item> spread_of(const Footprint& footprint, const Seeds& seeds, bool is_wide);

// What the user said in a conversation is about, sorted.
std::vector<std::string> topics_of_user(const ledger::ConversationCopy& recorded);

}  // namespace seamline::incident
