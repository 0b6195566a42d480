#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace seamline::incident {

// What a person names as the start of a trace or a revocation.
struct Source {
  enum class Kind : std::uint8_t {
    turn,
    conversation,
    approval,
    call,
    memory,
    grant,
    origin,
    text
  };

  Kind kind = Kind::text;
  std::string name;                  // The id, the label or the normalised text.
  std::optional<std::int64_t> turn;  // For a conversation: only this turn.

  // An id, "cnv_…:3", "call:ID", an origin's label, or else a text. "text:" forces the last.
  static Result<Source> parse(std::string_view written);
};

}  // namespace seamline::incident
