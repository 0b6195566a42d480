#pragma once

#include <string_view>

#include "base/result.h"
#include "policy/policy.h"

namespace seamline::wire {

// Pins the prompts, examples and tools of a Chat Completions request's body.
Result<policy::Pin> pin_request(std::string_view name, std::string_view body);

}  // namespace seamline::wire
