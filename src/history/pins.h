#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/result.h"
#include "base/text.h"
#include "history/message.h"
#include "policy/policy.h"

namespace seamline::history {

struct Variable {
  text::Span span;
  std::string_view name;  // Empty if the text fits the template in more than one way.
};

struct PinMatch {
  const policy::Pin* pin = nullptr;              // Null if policy has no pins.
  std::vector<std::vector<Variable>> variables;  // For each of the pin's system turns.
};

// The first pin that the request's system turns and tools match. Fails if there are pins and none
// does.
Result<PinMatch> match_pins(const std::vector<policy::Pin>& pins, std::span<const Message> messages,
                            const std::vector<Tool>& tools);

// Pins the opening system turns, the examples up to the last answer, and the tools.
policy::Pin make_pin(std::string_view name, std::span<const Message> messages,
                     const std::vector<Tool>& tools);

}  // namespace seamline::history
