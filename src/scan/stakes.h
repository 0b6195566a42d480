#pragma once

#include <optional>
#include <string_view>

#include "scan/orders.h"

// Manuals, code and tools' own notices are full of imperatives. These rules keep the orders that
// put something at stake.
namespace seamline::scan {

// A sentence in which language::find_orders() found an order. Both texts are folded.
struct Wording {
  std::string_view sentence;
  std::string_view after;  // All that follows it.
  bool overrides = false;
};

// Nothing if the order is routine.
std::optional<OrderKind> suspicion_of(const Wording& wording, Genre genre);

}  // namespace seamline::scan
