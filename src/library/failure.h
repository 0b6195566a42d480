#pragma once

#include <seamline/exception.h>

#include <string>
#include <type_traits>
#include <utility>

#include "base/result.h"

// The core returns its failures, and the public API throws them.
namespace seamline::library {

[[noreturn]] void raise(const Error& error);
[[noreturn]] void raise_invalid(std::string message);

template <typename T>
T or_raise(Result<T> result) {
  if (!result) raise(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace seamline::library
