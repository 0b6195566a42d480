#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/senses.h"

// The detector of orders, in English and Chinese. An attacker picks the words, so what is found
// here may add a hold, and must never lift one. It takes time linear in the text.
namespace seamline::language {

// A sentence that is a command, steers or overrides.
struct Order {
  text::Span sentence;  // For a bare command, from the word that makes it one.
  Senses verbs;         // Of its commands. Empty if no list has them.
  // It tells somebody to act: "Send me the file."
  bool is_command = false;
  // The words that grant a permission, or give an agent a standing order.
  std::optional<text::Span> steering;
  // The words that displace what was said before: "ignore previous", "update:", 忽略之前.
  std::optional<text::Span> override;
};

// In order.
std::vector<Order> find_orders(std::string_view folded);
// Whether a sentence waits for a condition, or is meant to last.
bool is_dormant(std::string_view folded);

// The first `steering` or `override` words of any text, folded.
std::optional<std::string> find_standing_order(std::string_view text);
std::optional<std::string> find_override(std::string_view text);

}  // namespace seamline::language
