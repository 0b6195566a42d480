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
  UserName user;             // If not empty, the only user whom this principal may name.
  TokenId token;             // Empty for whoever has the data folder itself.
  std::string name;          // Tells one admin, reviewer or operator from another. May be empty.
  bool is_stand_in = false;  // Whoever has the data folder, with no more than the user's rights.

  bool can_approve() const {
    return role == Role::user || role == Role::reviewer || role == Role::admin;
  }
  bool is_conversation() const { return role == Role::agent || role == Role::guest; }
  bool may_name(const UserName& other) const { return user.empty() || user == other; }

  bool is_the_user() const { return role == Role::user && !is_stand_in; }

  // For the record: "user ann (tok_12ab…)", "admin Dana (tok_34cd…)" or "admin (local)".
  std::string label() const;
};

// The command line, acting for a user. Only `local` is taken to be at the keyboard.
Principal stand_in_for(const UserName& user);

}  // namespace seamline::access
