#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "memory/tokens.h"

namespace seamline::memory {

// A time of day: "at eleven", "23:00", "3 am", 凌晨三点半.
struct Hour {
  std::size_t size = 0;   // In tokens.
  std::string clock;      // On a twelve-hour dial: "11:00".
  std::string_view half;  // "am", "pm", or empty if it isn't said.
  text::Span span;        // Without "at".
};

// The one with which `tokens` begin.
std::optional<Hour> hour_at_start(Tokens tokens);
bool has_hour(std::string_view text);
bool is_only_an_hour(std::string_view text);

}  // namespace seamline::memory
