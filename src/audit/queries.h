#pragma once

#include <functional>
#include <optional>

#include "audit/log.h"
#include "store/database.h"

namespace seamline::audit::queries {

using Visit = std::function<void(Entry)>;

void insert(store::Transaction& transaction, const Entry& entry);
Head head(store::Reader& reader, const Owner& owner);
// Empty if there is no such entry.
std::string mac_at(store::Reader& reader, const Owner& owner, std::int64_t seq);
std::optional<Entry> latest_with_state(store::Reader& reader, std::string_view subject);
std::optional<Entry> latest_with_action(store::Reader& reader, std::string_view subject,
                                        std::string_view action);
// The entries below `before_seq` that pass the query's filters, apart from its user and its text.
// An empty owner matches all.
void each_newest_first(store::Reader& reader, const Owner& owner, const Query& query,
                       std::int64_t before_seq, const Visit& visit);
// Oldest first. An empty owner gives one chain after another.
void each_by_chain(store::Reader& reader, const Owner& owner, const Visit& visit);
// Oldest first, from the entry `first_seq` on.
void each_action(store::Reader& reader, const Owner& owner, std::int64_t first_seq,
                 const std::function<void(Head, std::string_view)>& visit);
void set_body(store::Transaction& transaction, const Entry& entry, std::string_view body);
std::size_t clear_bodies(store::Transaction& transaction, const Owner& owner);

}  // namespace seamline::audit::queries
