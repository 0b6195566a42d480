#include "ledger/turn_cache.h"

#include "base/fields.h"

namespace seamline::ledger {
namespace {

std::string key_in_memory(const queries::TurnRow& row) {
  return pack(row.conversation, row.seq, row.anchor);
}

}  // namespace

void TurnCache::remember(const queries::TurnRow& row, const history::TurnPtr& turn) {
  turns_.put(key_in_memory(row), turn, turn->bytes());
}

history::TurnPtr TurnCache::turn_in(const queries::TurnRow& row) {
  if (history::TurnPtr known = turns_.find(key_in_memory(row))) return known;
  auto turn = unseal(codec_, row);
  return turn ? std::make_shared<history::Turn>(std::move(*turn)) : nullptr;
}

}  // namespace seamline::ledger
