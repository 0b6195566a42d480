#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.h"

// The stretches of a turn that a client, and not its user, put there.
namespace seamline::clients {

// profiles.yaml describes each. Where two overlap, the earlier kind holds.
enum class PartKind : std::uint8_t { pasted, summary, reminder, setting };
constexpr auto names_of(PartKind /*unused*/) {
  return std::to_array<std::string_view>({"pasted", "summary", "reminder", "setting"});
}

struct Part {
  text::Span span;
  PartKind kind = PartKind::pasted;
};

// A turn's text parts, joined. `breaks` are where each but the first begins.
struct PartedText {
  std::string_view text;
  std::span<const std::size_t> breaks;
};

// In the order of their kinds. They may overlap.
std::vector<Part> find_parts(PartedText turn, bool is_system_turn);
bool holds_summary(PartedText turn);
// Whether a request that ends in this user turn is the client's own, such as one for a title.
bool asks_for_chore(PartedText turn, bool has_tools);

}  // namespace seamline::clients
