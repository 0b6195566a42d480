#pragma once

#include <string_view>

#include "base/result.h"
#include "policy/policy.h"

namespace seamline::wire {

// Pins a plain system prompt, or the prompts, examples and tools of a request to any of the APIs.
Result<policy::Pin> pin_source(std::string_view name, std::string_view source);

}  // namespace seamline::wire
