#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "transfer/import_file.h"

namespace seamline::transfer {

// What other programs' files say of whose a memory is, and of how long it holds. It passes from a
// list's holder to its records, and from an entity to its observations.
struct ImportScope {
  std::string user;
  std::string agent;     // The owner, where there is no user.
  std::string subgroup;  // What tells people apart under one user: a speaker, or a tenant.
  std::string session;
  std::optional<Time> written_at;
  std::optional<Time> expires_at;
  bool is_retired = false;  // Deleted, archived or replaced.

  ImportItem item(std::string value) const;
};

// Adds what the object and its "metadata" say. A member that seems to name an owner or an end, and
// cannot be read, is an error.
Result<ImportScope> read_scope(json::Value object, ImportScope outer);

// The member with this name in any spelling: "entitytype" finds entityType and entity_type.
json::Value member_like(json::Value object, std::string_view plain_name);

}  // namespace seamline::transfer
