#include "api/route.h"

namespace seamline::api {

Result<std::optional<UserName>> Call::user_if_any() const {
  UserName named(arguments.text("user"));
  if (named.empty()) return principal.user.empty() ? std::nullopt : std::optional(principal.user);
  if (!principal.may_name(named)) {
    return fail(ErrorKind::forbidden, "this token is bound to another user");
  }
  return named;
}

Result<UserName> Call::user() const {
  const auto named = user_if_any();
  if (!named) return fail(named.error());
  if (!*named) {
    return fail(ErrorKind::invalid, "this token is bound to no user, so the request needs \"user\"",
                "missing_field");
  }
  return **named;
}

}  // namespace seamline::api
