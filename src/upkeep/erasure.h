#pragma once

#include <map>
#include <string>
#include <string_view>

#include "upkeep/services.h"

namespace seamline::upkeep {

struct Erasure {
  std::map<std::string, std::size_t> rows;  // Deleted, by table.
  std::size_t events = 0;                   // Audit entries that lost their text.
  std::string purge_failure;  // If not empty, the database's files may still hold the text.
  bool is_remote = false;
};

// Removes all of a user's text, tokens included. The audit log keeps the shape of their chain, and
// still verifies. Erasing again is harmless. The caller has checked that `by` may do it.
Result<Erasure> erase_user(const Services& services, const access::Principal& by,
                           const UserName& user, std::string_view reason);

// With the copies that an erasure cannot reach.
json::Object to_json(const Erasure& erasure);

}  // namespace seamline::upkeep
