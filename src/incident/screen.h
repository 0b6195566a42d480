#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::incident {

struct Candidate {
  text::Span sentence;
  bool waits = false;  // It names a condition, or is meant to last.
};

// The sentences that have the words of an order, in order. One quick pass, so that the detectors
// in policy/wording.h read little of a text. Text beyond ASCII must be folded first.
std::vector<Candidate> screen(std::string_view text);

}  // namespace seamline::incident
