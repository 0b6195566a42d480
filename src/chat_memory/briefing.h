#pragma once

#include <string>
#include <vector>

#include "chat_memory/chat.h"

namespace seamline::chat_memory {

struct Briefing {
  std::vector<history::Note> notes;
  std::vector<MemoryId> matched;  // Best first, whether shown now or earlier.
  std::string degraded;
};

// What the model should hear after the new turn `tip`: what became of the memories that it saw, a
// small memory whole or what fits the turn, and the changes that wait. `news` is of the turn's own
// requests, and `concerned` are the memories that those would change.
Briefing brief_on_memories(const Services& services, const Chat& chat, const history::Turn& tip,
                           std::span<const history::Note> news,
                           std::span<const MemoryId> concerned);

}  // namespace seamline::chat_memory
