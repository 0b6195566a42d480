#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/json.h"
#include "history/plan.h"
#include "wire/neutral.h"

// Gemini signs only the first of an answer's calls, and refuses a history whose first call has no
// signature. So where that call is held, the first one that is released inherits the signature.
namespace seamline::wire::chat {

bool has_heir(const Release& release);

// The heir's `extra_content`, given the held call's as JSON. Empty if that has no signature.
std::string inherited_signature(std::string_view extra_content);

// A member of the message as JSON. OpenRouter keeps the signature in `reasoning_details`, under the
// id of its call.
std::string with_heirs_id(json::Value member, std::span<const history::Call> calls,
                          const Release& release);

}  // namespace seamline::wire::chat
