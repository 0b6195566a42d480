#pragma once

#include <array>

#include "wire/dialect.h"

namespace seamline::fuzz {

inline std::array<const wire::Dialect*, 3> all_dialects() {
  return {&wire::chat_completions(), &wire::openai_responses(), &wire::anthropic_messages()};
}

}  // namespace seamline::fuzz
