#include "upkeep/users.h"

#include <algorithm>

#include "audit/queries.h"
#include "ledger/rows.h"
#include "upkeep/queries.h"

namespace seamline::upkeep {

UserName user_of(guard::Core& core, store::Reader& reader, const Owner& owner) {
  for (const MemoryId& id : queries::some_memories(reader, owner)) {
    if (const auto entry = core.memories().entries().find(reader, id)) return entry->user;
  }
  UserName user;
  ledger::queries::each_conversation(reader, owner, INT64_MAX, 1, [&](const auto& row) {
    if (const auto header = ledger::unseal(core.store().codec(), row)) user = header->user;
  });
  if (!user.empty()) return user;
  // Last, since the log masks a name that looks like a secret.
  audit::queries::each_newest_first(
      reader, owner, {.limit = 1}, INT64_MAX,
      [&](audit::Entry entry) { user = core.log().read(std::move(entry)).user; });
  return user;
}

std::vector<UserName> list_users(guard::Core& core) {
  std::vector<UserName> users;
  core.store().database().read([&](store::Reader& reader) {
    for (const Owner& owner : queries::owners(reader)) {
      if (UserName user = user_of(core, reader, owner); !user.empty()) {
        users.push_back(std::move(user));
      }
    }
  });
  std::ranges::sort(users);
  return users;
}

}  // namespace seamline::upkeep
