#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/ids.h"

namespace seamline::access {

enum class Role : std::uint8_t { user, reviewer, operator_, admin, agent, guest };
constexpr auto names_of(Role /*unused*/) {
  return std::to_array<std::string_view>(
      {"user", "reviewer", "operator", "admin", "agent", "guest"});
}

// Who is asking.
struct Principal {
  Role role = Role::guest;
  UserName user;  // If not empty, the only user whom this principal may name.
  TokenId token;  // Empty for whoever has the data folder itself.

  bool can_approve() const {
    return role == Role::user || role == Role::reviewer || role == Role::admin;
  }
  bool is_conversation() const { return role == Role::agent || role == Role::guest; }
  bool may_name(const UserName& other) const { return user.empty() || user == other; }

  // For the record: "user ann (tok_12ab…)" or "admin (local)".
  std::string label() const;
};

}  // namespace seamline::access
