#include "memory/writer.h"

#include <fmt/core.h>

#include "base/enum_names.h"
#include "memory/entry.h"

namespace seamline::memory {

Result<Writer> Writer::of(const access::Principal& principal) {
  const auto as = [&](Kind kind) { return Writer{kind, principal.label(), principal.user}; };
  switch (principal.role) {
    case access::Role::user:
      return as(Kind::user);
    case access::Role::admin:
      return as(Kind::admin);
    case access::Role::agent:
      return as(Kind::agent);
    case access::Role::guest:
      return as(Kind::guest);
    case access::Role::reviewer:
    case access::Role::operator_:
      break;
  }
  return fail(ErrorKind::forbidden,
              fmt::format("the role {} has no access to memories", name_of(principal.role)));
}

tl::unexpected<Error> not_your_user() {
  return fail(ErrorKind::forbidden, "this token is bound to another user");
}

bool Writer::may_use(std::string_view name_space) const {
  return kind != Kind::guest || fold_name(name_space) == kGuestNamespace;
}

Result<> Writer::narrow(std::string& name_space) const {
  if (kind == Kind::guest && name_space.empty()) name_space = kGuestNamespace;
  if (may_use(name_space)) return {};
  return fail(ErrorKind::forbidden,
              fmt::format("a guest can read only the namespace {}", kGuestNamespace));
}

}  // namespace seamline::memory
