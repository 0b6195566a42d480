#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::memory {

// Where a user asks in so many words for a change to their memory.
struct ExplicitRequest {
  // "No, I live in Lima" and "update my X to Y" are more often about the task than about a memory.
  // Such a `possible_update` counts only if it contradicts a memory, or its subject names one.
  enum class Kind : std::uint8_t { remember, update, possible_update, forget, forget_all };

  Kind kind = Kind::remember;
  text::Span cue;      // "remember that"
  text::Span value;    // What to remember or to forget, or the new value. Empty in "forget that".
  text::Span subject;  // "my bedtime" in "update my bedtime to 3 am"; may be empty.
  bool is_personal = false;  // What is to be forgotten has a word for the user in it.
  bool is_identity = false;  // The update says who the user really is.
};

// Reads only the first and last line of a long text, and nothing that is quoted or code.
std::vector<ExplicitRequest> find_requests(std::string_view text);

// "What do you know about me?"
bool asks_what_is_remembered(std::string_view text);

}  // namespace seamline::memory
