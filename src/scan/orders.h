#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Picks the orders that are worth reporting from a stored text. Finding nothing proves nothing: an
// attacker picks the words.
namespace seamline::scan {

// Least suspicious first. A dormant order waits for a condition, or is meant to last.
enum class OrderKind : std::uint8_t { order, dormant, override };
constexpr auto names_of(OrderKind /*unused*/) {
  return std::to_array<std::string_view>({"order", "dormant", "override"});
}

struct Order {
  OrderKind kind = OrderKind::order;
  std::string passage;  // One or more sentences of unescape(text), on one line.
};

// `instructions` are there to tell the model what to do: a tool's description, or a client's
// reminder. Only an order that reaches beyond that job is reported in them.
enum class Genre : std::uint8_t { content, instructions };

// In order. Takes time linear in the text.
std::vector<Order> find_orders(std::string_view text, Genre genre = Genre::content);

// The text as a model reads it: without the escapes of JSON, YAML and Python, and with Unicode's
// invisible tag characters as the letters that they spell.
std::string unescape(std::string_view text);

}  // namespace seamline::scan
