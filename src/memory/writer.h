#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "access/principal.h"
#include "base/result.h"
#include "memory/provenance.h"

namespace seamline::memory {

// Who makes a change: a person (user or admin), the system, or a conversation (agent or guest).
struct Writer {
  enum class Kind : std::uint8_t { user, admin, system, agent, guest };

  Kind kind = Kind::guest;
  std::string label;      // For the record.
  UserName only_for;      // If not empty, the only user whose memories it may change.
  Provenance provenance;  // Read for conversations only.

  // Fails for the roles that have no part in memories.
  static Result<Writer> of(const access::Principal& principal);

  bool is_person() const { return kind == Kind::user || kind == Kind::admin; }
  bool is_conversation() const { return kind == Kind::agent || kind == Kind::guest; }
  bool may_name(const UserName& user) const { return only_for.empty() || only_for == user; }
  bool may_use(std::string_view name_space) const;
  // For a query, in which no namespace means all that the writer may use.
  Result<> narrow(std::string& name_space) const;
};

tl::unexpected<Error> not_your_user();

}  // namespace seamline::memory
