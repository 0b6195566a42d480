#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/result.h"

namespace seamline::store {

enum class Backend : std::uint8_t { sqlite, postgres };

std::size_t newest_format();

// The scripts that take a store from `format` to the newest, in order. An empty store has format 0.
// Fails for a format that no release up to this one has written.
Result<std::span<const std::string_view>> migrations_from(std::size_t format, Backend backend);

}  // namespace seamline::store
