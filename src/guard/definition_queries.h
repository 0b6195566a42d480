#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/codec.h"
#include "store/database.h"

namespace seamline::guard::queries {

struct DefinitionRow {
  std::string hash;
  std::string tool;
  std::int64_t version = 0;
  Owner owner;
  store::Sealed sealed;
};

bool has_definition(store::Reader& reader, std::string_view hash);
// Newest first.
std::vector<DefinitionRow> definitions_of(store::Reader& reader, std::string_view tool);
// Returns false if another node has just stored it.
bool insert(store::Transaction& transaction, const DefinitionRow& row);
void remove_definitions_before(store::Transaction& transaction, std::string_view tool,
                               std::int64_t version);

}  // namespace seamline::guard::queries
