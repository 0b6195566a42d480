#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history/turn.h"

// How the model is shown origins. Envelopes help the model; the gate is the defence.
namespace seamline::history {

inline constexpr std::string_view kQuarantined =
    "[Seamline withheld this turn. It is kept for review.]";

inline constexpr std::string_view kTaintMark = "<seamline tainted/>";

// In a notice of ours, opens a line that is for the user alone. Such a line never goes upstream.
inline constexpr std::string_view kQuotationOpens = "\n> ";

// Explains envelopes to the model. Each conversation stores the one that it began with.
std::string_view preamble();

// The envelopes, taint mark and notes of a turn. `tag` closes its envelopes, and must be one that
// the turn's author could not know. `codes` are where the text has approvals' codes, in order.
std::vector<Edit> render(const Turn& turn, std::string_view tag,
                         std::span<const text::Span> codes = {});

// Text that is safe as the value of an envelope's attribute.
std::string attribute(std::string_view name, std::string_view value);

}  // namespace seamline::history
