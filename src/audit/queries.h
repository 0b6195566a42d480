#pragma once

#include <functional>
#include <optional>

#include "audit/checkpoints.h"
#include "audit/entry.h"
#include "store/database.h"

namespace seamline::audit::queries {

using Visit = std::function<void(Entry)>;

void insert(store::Transaction& transaction, const Entry& entry);
Head head(store::Reader& reader, const Owner& owner);
// Empty if there is no such entry.
std::string mac_at(store::Reader& reader, const Owner& owner, std::int64_t seq);
std::optional<Entry> latest_with_state(store::Reader& reader, std::string_view subject);
// An empty owner or subject matches all.
void each_newest_first(store::Reader& reader, const Owner& owner, std::string_view subject,
                       std::int64_t before, std::size_t limit, const Visit& visit);
void each_by_chain(store::Reader& reader, const Visit& visit);

}  // namespace seamline::audit::queries
