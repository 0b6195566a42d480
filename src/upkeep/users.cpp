#include "upkeep/users.h"

#include <algorithm>

#include "audit/queries.h"
#include "ledger/rows.h"
#include "upkeep/queries.h"

namespace seamline::upkeep {

UserName user_of(const Services& services, store::Reader& reader, const Owner& owner) {
  for (const MemoryId& id : queries::some_memories(reader, owner)) {
    if (const auto entry = services.memories.entries().find(reader, id)) return entry->user;
  }
  UserName user;
  ledger::queries::each_conversation(reader, owner, INT64_MAX, 1, [&](const auto& row) {
    if (const auto header = ledger::unseal(services.store.codec(), row)) user = header->user;
  });
  if (!user.empty()) return user;
  // Last, since the log masks a name that looks like a secret.
  audit::queries::each_newest_first(
      reader, owner, {.limit = 1}, INT64_MAX,
      [&](audit::Entry entry) { user = services.log.read(std::move(entry)).user; });
  return user;
}

std::vector<UserName> list_users(const Services& services) {
  std::vector<UserName> users;
  services.store.database().read([&](store::Reader& reader) {
    for (const Owner& owner : queries::owners(reader)) {
      if (UserName user = user_of(services, reader, owner); !user.empty()) {
        users.push_back(std::move(user));
      }
    }
  });
  std::ranges::sort(users);
  return users;
}

}  // namespace seamline::upkeep
