#pragma once

#include <optional>

#include "language/phrases.h"

// The rules of find_orders() for wording that is aimed at an agent. Each returns the words that
// gave the phrase at `place` away.
namespace seamline::language {

std::optional<text::Span> steering_at(const Phrases& text, Phrases::TokenIndex place);
std::optional<text::Span> override_at(const Phrases& text, Phrases::TokenIndex place);

}  // namespace seamline::language
