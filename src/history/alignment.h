#pragma once

#include <span>
#include <vector>

#include "history/conversation.h"

namespace seamline::history {

struct Alignment {
  struct Match {
    std::size_t sent = 0;      // An index into the digests.
    std::size_t recorded = 0;  // An index into `line`.
  };

  // The branch that the request follows, to its very end.
  std::vector<const Turn*> line;
  std::vector<Match> matches;  // Ascending in both indexes.
};

// Pairs what a request says happened with what the ledger says. Takes time n log n at most.
Alignment align(const Conversation& conversation, std::span<const Digest> sent);

}  // namespace seamline::history
