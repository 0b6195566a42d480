#include "library/failure.h"

namespace seamline {

Exception::Exception(std::string code, const std::string& message)
    : std::runtime_error(message), code_(std::move(code)) {}

const std::string& Exception::code() const noexcept {
  return code_;
}

namespace library {
namespace {

const char* code_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::invalid:
      return "invalid";
    case ErrorKind::too_large:
      return "too_large";
    case ErrorKind::forbidden:
      return "forbidden";
    case ErrorKind::not_found:
      return "not_found";
    case ErrorKind::conflict:
      return "conflict";
    case ErrorKind::over_quota:
      return "over_quota";
    default:
      return "internal";
  }
}

}  // namespace

void raise(const Error& error) {
  throw Exception(error.code.empty() ? code_for(error.kind) : error.code, error.message);
}

void raise_invalid(std::string message) {
  raise({ErrorKind::invalid, std::move(message)});
}

}  // namespace library
}  // namespace seamline
