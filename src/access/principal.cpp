#include "access/principal.h"

#include <fmt/core.h>

#include "base/enum_names.h"

namespace seamline::access {

std::string Principal::label() const {
  if (is_stand_in) return Principal{Role::admin}.label();
  const std::string& who = name.empty() ? user.str() : name;
  return fmt::format("{}{}{} ({})", name_of(role), who.empty() ? "" : " ", who,
                     token.empty() ? "local" : token.str());
}

Principal stand_in_for(const UserName& user) {
  return {.role = Role::user, .user = user, .is_stand_in = user.str() != "local"};
}

}  // namespace seamline::access
