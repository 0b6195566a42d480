#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "access/tokens.h"

namespace seamline::access {

inline constexpr std::chrono::minutes kLinkLifetime{15};
inline constexpr std::chrono::hours kSessionLifetime{12};

struct SignInLink {
  std::string code;  // Not stored, so shown only once.
  Time expires_at;

  // The code is in the fragment, which browsers send to no server and no proxy's log.
  std::string url(std::string_view panel_url) const;
};

// One-time links to the panel. Each buys one session: a token that expires. Thread-safe.
class SignIn {
 public:
  SignIn(store::Store& store, audit::Log& log, Tokens& tokens)
      : store_(store), log_(log), tokens_(tokens) {}

  // `name` is what the record calls an admin, a reviewer or an operator.
  Result<SignInLink> create_link(Role role, const UserName& user, const Principal& by,
                                 const std::string& name = {});
  Result<IssuedToken> redeem(std::string_view code);

 private:
  store::Store& store_;
  audit::Log& log_;
  Tokens& tokens_;
};

}  // namespace seamline::access
