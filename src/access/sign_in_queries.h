#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "store/codec.h"
#include "store/database.h"

namespace seamline::access::queries {

struct LinkRow {
  std::string hash;
  std::string id;
  Owner owner;
  Time expires_at;
  store::Sealed sealed;
};

void save(store::Transaction& transaction, const LinkRow& row);
std::optional<LinkRow> link_by_hash(store::Reader& reader, std::string_view hash);
// False if it was gone already.
bool delete_link(store::Transaction& transaction, std::string_view hash);
void delete_expired_links(store::Transaction& transaction, Time now);

}  // namespace seamline::access::queries
