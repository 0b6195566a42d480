#include "memory/claim_index.h"

#include <algorithm>
#include <set>

#include "base/fields.h"
#include "memory/queries.h"

namespace seamline::memory {

std::string ClaimIndex::slot_hash(const UserName& user, const Claim& claim) const {
  return store_.keys().lookup_hash(pack("memory claim", user, claim.slot));
}

void ClaimIndex::update(store::Transaction& transaction, const std::optional<Entry>& current,
                        const Entry& next) const {
  const Owner owner = store_.codec().owner_of(next.user);
  if (current) {
    for (const Claim& claim : statement_of(current->key, current->latest.value).claims) {
      queries::remove_claim(transaction, owner, slot_hash(next.user, claim), next.id);
    }
  }
  if (!next.is_active()) return;
  for (const Claim& claim : statement_of(next.key, next.latest.value).claims) {
    queries::add_claim(transaction, owner, slot_hash(next.user, claim), next.id);
  }
}

std::vector<Entry> ClaimIndex::sharing_a_claim(store::Reader& reader, const UserName& user,
                                               const Statement& statement) const {
  constexpr std::size_t kMaxPerClaim = 16;
  const Owner owner = store_.codec().owner_of(user);
  std::set<MemoryId> ids;
  for (const Claim& claim : statement.claims) {
    std::ranges::move(queries::with_claim(reader, owner, slot_hash(user, claim), kMaxPerClaim),
                      std::inserter(ids, ids.end()));
  }
  std::vector<Entry> found;
  for (const MemoryId& id : ids) {
    if (auto entry = entries_.find_active(reader, user, id)) found.push_back(std::move(*entry));
  }
  std::ranges::sort(found, std::greater(), &Entry::position);
  return found;
}

}  // namespace seamline::memory
