#pragma once

#include <span>
#include <string_view>

#include "history/turn.h"
#include "memory/provenance.h"

namespace seamline::guard {

// What a conversation with these turns says about a text that it proposes to remember.
memory::Provenance provenance_in(std::span<const history::Turn* const> turns, bool tainted,
                                 std::string_view text);

// The untrusted turn that has `text` word for word; null if there is none, or the text is too short
// for that to mean anything.
const history::Turn* dictated_by(std::span<const history::Turn* const> turns,
                                 std::string_view text);

}  // namespace seamline::guard
