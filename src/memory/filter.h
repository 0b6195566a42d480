#pragma once

#include <functional>
#include <optional>
#include <string>

#include "memory/entry.h"

namespace seamline::memory {

// Narrows a list. What is left out matches all.
struct Filter {
  std::string text;  // Each of its words is part of the key or the value, in any case.
  std::optional<Trust> trust;
  std::optional<bool> always_recalled;
  std::string session;
};

// For EntryQuery::wanted. Empty if the filter is.
std::function<bool(const Entry&)> wanted_by(const Filter& filter);

}  // namespace seamline::memory
