#pragma once

#include <array>
#include <string_view>

#include "base/result.h"

namespace seamline::api {

// An error's `type`, in the order of ErrorKind.
inline constexpr auto kErrorTypes = std::to_array<std::string_view>(
    {"invalid", "too_large", "unauthenticated", "forbidden", "not_found", "conflict", "over_quota",
     "upstream_failed", "upstream_timeout", "unavailable", "internal"});
static_assert(kErrorTypes.size() == static_cast<std::size_t>(ErrorKind::internal) + 1);

}  // namespace seamline::api
