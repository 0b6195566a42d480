#pragma once

#include <cstdint>
#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace seamline {

enum class ErrorKind : std::uint8_t {
  invalid,
  too_large,
  unauthenticated,
  forbidden,
  not_found,
  conflict,
  over_quota,
  upstream_failed,
  upstream_timeout,
  unavailable,
  internal,
};

// A failure that the caller is expected to handle. A failing disk or database throws instead.
struct Error {
  ErrorKind kind = ErrorKind::internal;
  std::string message;  // What was wrong, where, and what to do about it.
  std::string code;     // A stable name for programs, where the kind alone says too little.
  std::int64_t retry_after_seconds = 0;  // Zero unless waiting will help.
};

template <typename T = void>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(Error error) {
  return tl::unexpected<Error>(std::move(error));
}

inline tl::unexpected<Error> fail(ErrorKind kind, std::string message, std::string code = {}) {
  return fail(Error{kind, std::move(message), std::move(code)});
}

}  // namespace seamline
