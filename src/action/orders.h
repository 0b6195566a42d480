#pragma once

#include <string_view>
#include <vector>

#include "action/vocabulary.h"

// Finds sentences that tell somebody to act. An attacker picks the words, so what is found here may
// add a hold, and what isn't found lifts none from a severe call.
namespace seamline::action {

struct Order {
  text::Span sentence;
  Senses verbs;
};

// In order. Takes time linear in the text.
std::vector<Order> find_orders(std::string_view folded);

// The sentence around a span, or as much of it as is near.
text::Span sentence_around(std::string_view text, text::Span span);

}  // namespace seamline::action
