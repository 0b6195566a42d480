#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::memory {

// Where a user asks in so many words for a change to their memory.
struct ExplicitRequest {
  // `objection` is "no" or "that's wrong" before a statement about the user. It is more often
  // about the last answer than about a memory, so it counts only if it contradicts one.
  enum class Kind : std::uint8_t { remember, update, objection, forget };

  Kind kind = Kind::remember;
  text::Span cue;      // "remember that"
  text::Span value;    // What to remember or to forget, or the new value. Empty in "forget that".
  text::Span subject;  // "my bedtime" in "update my bedtime to 3 am"; may be empty.
  bool is_personal = false;  // The value has a word for the user in it.
};

// Reads only the first and last line of a long text, and nothing that is quoted or code.
std::vector<ExplicitRequest> find_requests(std::string_view text);

// "What do you know about me?"
bool asks_what_is_remembered(std::string_view text);

}  // namespace seamline::memory
