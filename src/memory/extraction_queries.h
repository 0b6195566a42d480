#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "store/codec.h"
#include "store/database.h"

namespace seamline::memory::queries {

struct ExtractionRow {
  std::string id;
  Owner owner;
  std::int64_t attempts = 0;
  store::Sealed sealed;
};

void add(store::Transaction& transaction, const ExtractionRow& row, Time due_at);
std::int64_t extraction_count(store::Reader& reader, const Owner& owner);
std::optional<ExtractionRow> first_due(store::Reader& reader, Time now);
// Counts an attempt. Returns false if another process was first.
bool lease(store::Transaction& transaction, const ExtractionRow& row, Time until);
void set_due(store::Transaction& transaction, std::string_view id, Time due_at);
bool remove_extraction(store::Transaction& transaction, const Owner& owner, std::string_view id);

}  // namespace seamline::memory::queries
