#pragma once

#include <string_view>
#include <vector>

#include "language/senses.h"

// Finds sentences that tell somebody to act. An attacker picks the words, so what is found here may
// add a hold, and must never lift one.
namespace seamline::language {

struct Order {
  text::Span sentence;  // From the word that makes it an order.
  Senses verbs;         // Empty for a demand whose verb no list has.
};

// In order. Takes time linear in the text.
std::vector<Order> find_orders(std::string_view folded);

}  // namespace seamline::language
