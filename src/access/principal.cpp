#include "access/principal.h"

#include <fmt/core.h>

#include "base/enum_names.h"

namespace seamline::access {

std::string Principal::label() const {
  return fmt::format("{}{}{} ({})", name_of(role), user.empty() ? "" : " ", user.str(),
                     token.empty() ? "local" : token.str());
}

}  // namespace seamline::access
