#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::incident {

struct Candidate {
  text::Span sentence;
  bool may_override = false;
  bool may_order = false;
  bool has_address = false;  // In prose, and not as a field's whole value.
  bool waits = false;        // It names a condition, or is meant to last.
};

// The sentences that have the words of an order, in order. One quick pass, so that the detectors
// read little of a text. A text that needs_folding() must be folded first.
std::vector<Candidate> screen(std::string_view text);

}  // namespace seamline::incident
